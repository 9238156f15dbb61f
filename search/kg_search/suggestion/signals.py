"""The candidate subjects of a text, and all that speaks for each."""

from typing import NamedTuple

import numpy as np

from kg_indexing.extraction.mentions import Mention
from kg_indexing.records import Record
from kg_ontologies.arrays import Flags, Floats, Ints, Rows
from kg_search.suggestion.bags import Text
from kg_search.suggestion.neighbours import Pool
from kg_search.suggestion.tables import Table, best, greatest, summed

CANDIDATES = 60
VOTERS, CLOSE_VOTERS = 50, 10
LEADERS = 15
"""So many of the first candidates speak for the subjects that they usually come with."""
LEAD_CHARACTERS = 100
LEAST_COVERAGE = 0.3
HALF_TRUST = 0.3
"""Few or distant voters say little. They count half when their squared cosines sum to this."""


class Candidates(NamedTuple):
    concepts: Ints
    rough: Floats
    """A fixed blend, which picks the candidates, and ranks them until there is enough to learn from."""
    signals: Floats
    """A row for each concept."""
    label_shares: Floats
    """For each label of the ontology, how much of it the text holds, wherever in it."""


class Signals:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        memory, ontology, salience = pool.memory, pool.theme.ontology, pool.theme.lexicon.salience
        self._width = len(ontology)
        self._usable = ~(ontology.deprecated | ontology.structural)
        self._up, self._down, self._across, self._above = map(
            Table.of, (ontology.parents, ontology.children, ontology.related, ontology.ancestors)
        )
        self._named = Table.of(Rows(np.arange(len(ontology.terms) + 1), ontology.term_concepts))
        self._places = np.arange(len(pool.numbers), dtype=np.int32)
        self._inverse_lengths = 1 / np.maximum(memory.centroid_lengths, 1)
        self._track = (memory.confirmed + 0.3 * salience) / (memory.mentioned + 1.5)
        size = max(len(memory.numbers), 1)
        standing = [
            self._track,
            memory.given / size,
            memory.mentioned / size,
            (memory.given + 0.5) / (memory.mentioned + 0.5),
            salience,
            ontology.depths,
            np.diff(ontology.children.starts),
        ]
        self._standing = np.column_stack(standing).astype(np.float32)

    def candidates(
        self, text: Text, similarities: Floats, allowed: Flags | None = None, limit: int = CANDIDATES
    ) -> Candidates:
        """What is `allowed` changes which concepts come, and never a concept's signals."""
        memory, subjects, width = self._pool.memory, self._pool.subjects, self._width
        voters = best(similarities, VOTERS)
        nearness, close = similarities[voters], slice(CLOSE_VOTERS)
        vote = summed(subjects, voters, _shares(nearness**2), width)
        centroid = summed(subjects, self._places, similarities, width) * self._inverse_lengths
        relative = centroid / max(float(centroid.max()), 1e-9)

        named = np.array([mention.concept for mention in text.mentions], np.int32)
        counts, firsts = np.zeros(width, np.float32), np.full(width, np.inf, np.float32)
        counts[named] = [len(mention.spans) for mention in text.mentions]
        firsts[named] = [_first_place(text.record, mention) for mention in text.mentions]
        stated = self._track * np.sqrt(counts) * (np.float32(1) + (firsts < LEAD_CHARACTERS))
        terms, vector = text.bag.terms, text.bag.vector(memory.weights)
        shares = summed(memory.labels, terms, np.ones_like(vector), len(memory.label_idf))
        coverage, stressed, telling = self._covered(text, shares)

        support = float(nearness @ nearness)
        trust = support / (support + HALF_TRUST)
        rough = 0.4 * stated + trust * (vote + 0.3 * relative**2 + 0.1 * stressed)
        rough *= self._usable
        first = best(rough, CANDIDATES)
        chosen = first
        if allowed is not None or limit > CANDIDATES:
            chosen = best(rough if allowed is None else rough * allowed, max(limit, CANDIDATES))
        strengths, leaders = rough[first], first[:LEADERS]
        by_concept = [
            rough,
            vote,
            summed(subjects, voters[close], _shares(nearness[close]), width),
            greatest(subjects, voters, nearness, width),
            centroid,
            relative,
            summed(memory.cues, terms, vector, width),
            greatest(memory.cues, terms, vector, width),
            greatest(memory.cues, terms, np.ones_like(vector), width),
            counts,
            stated,
            coverage,
            stressed,
            telling,
            summed(memory.company, leaders, rough[leaders], width),
            greatest(memory.company, leaders, rough[leaders], width),
            greatest(self._up, first, strengths, width),
            greatest(self._down, first, strengths, width),
            summed(self._across, first, strengths, width),
            summed(self._up, named, stated[named], width),
            summed(self._down, named, stated[named], width),
        ]
        own = rough[chosen]
        columns = [
            *(signal[chosen] for signal in by_concept),
            np.minimum(firsts[chosen], 1e6),
            summed(self._above, first, strengths, width)[chosen] - own * (own >= strengths[-1:].sum()),
            np.searchsorted(-strengths, -own),
            own / max(float(strengths[:5].sum()), 1e-9),
            np.full(len(chosen), nearness[:5].sum()),
            np.full(len(chosen), len(terms)),
        ]
        signals = np.hstack([np.array(columns, np.float32).T, self._standing[chosen]])
        return Candidates(chosen, own, np.ascontiguousarray(signals), shares)

    def _covered(self, text: Text, shares: Floats) -> list[Floats]:
        """By concept: how much of a label the text holds; that by the words' counts; and by their rarity."""
        memory = self._pool.memory
        labels = np.flatnonzero(shares > LEAST_COVERAGE).astype(np.int32)
        share = shares[labels]
        stressed = share * summed(memory.labels, *text.bag, len(shares))[labels]
        telling = stressed * share * memory.label_idf[labels]
        return [greatest(self._named, labels, each, self._width) for each in (share, stressed, telling)]


def _shares(weights: Floats) -> Floats:
    return weights / max(float(weights.sum()), 1e-9)


def _first_place(record: Record, mention: Mention) -> int:
    """In the title and the abstract as one text. A keyword is as good as the title."""
    return min(
        {"title": start, "abstract": len(record.title) + start}.get(field, 0)
        for field, start, _ in mention.spans
    )
