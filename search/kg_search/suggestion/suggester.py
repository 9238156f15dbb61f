"""Suggesting subjects in one ontology, under one set of options."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from kg_indexing.records import TEXT_FIELDS, Record
from kg_indexing.snapshot import Snapshot
from kg_ontologies.arrays import Flags, Floats, Ints
from kg_ontologies.errors import InputError
from kg_ontologies.hierarchy import descendants
from kg_ontologies.measures import Measure
from kg_search.annotations import Passage
from kg_search.concepts import resolve
from kg_search.suggestion import maps, usi
from kg_search.suggestion.bags import Text, read_texts
from kg_search.suggestion.blend import Blend
from kg_search.suggestion.results import Method, Neighbour, Options, Suggestion, Suggestions
from kg_search.suggestion.tables import best

LISTED = 10
CONCISE = 5
"""The size of a concise set, until the collection shows what its indexers do."""
CARRIERS = 3


class Choice(NamedTuple):
    concept: int
    score: float
    carriers: list[tuple[int, float | None]]
    """Documents by number, with their similarity."""
    wording: str | None = None


class Suggester:
    def __init__(self, snapshot: Snapshot, blend: Blend, options: Options) -> None:
        self._snapshot, self._blend, self._options = snapshot, blend, options
        self._theme, self._ontology = blend.theme, blend.theme.ontology
        self._by_usi = options.method == "usi" or bool(options.neighbours or options.point)
        asked, usual = options.limit, blend.usual_size or CONCISE
        self._set_size = usual if asked is None else asked
        self.limit = LISTED if asked is None and not self._by_usi else self._set_size
        if options.concise:
            self.limit = min(self._set_size, usual)
        self._allowed: Flags | None = None
        if options.within or options.exclude:
            self._allowed = np.full(len(self._ontology), not options.within)
            for reference in options.within:
                self._allowed[descendants(self._ontology, self._concept(reference))] = True
            self._allowed[[self._concept(reference) for reference in options.exclude]] = False

    def suggest(self, records: Sequence[Record]) -> list[Suggestions]:
        texts = read_texts(self._snapshot, self._theme, records)
        return self._explained(texts, [self._choose(text) for text in texts])

    def suggest_without_text(self) -> Suggestions:
        return self._explained([None], [("usi", self._summarise(None, self._allowed))])[0]

    def map(self, record: Record | None, tiles: int) -> maps.Map:
        text = read_texts(self._snapshot, self._theme, [record])[0] if record else None
        numbers, _ = self._neighbours(text, maps.MAPPED)
        allowed = self._allowed_for(record) if record else self._allowed
        snapshot, mu = self._snapshot, self._options.mu
        return maps.draw(snapshot, self._theme, self._measure, numbers, tiles, self._set_size, mu, allowed)

    def _concept(self, reference: str) -> int:
        concept = resolve(self._snapshot, reference, self._ontology.name)[1]
        return concept if (successor := int(self._ontology.successors[concept])) < 0 else successor

    @cached_property
    def _measure(self) -> Measure:
        return Measure(self._ontology)

    def _allowed_for(self, record: Record) -> Flags | None:
        """What a reviewer rejected is not suggested again."""
        rejected = {review.concept for review in record.reviews}.difference(record.given_subjects)
        if not rejected:
            return self._allowed
        positions = self._ontology.positions
        concepts = self._ontology.successors[[positions[iri] for iri in rejected if iri in positions]]
        allowed = np.ones(len(self._ontology), np.bool_) if self._allowed is None else self._allowed.copy()
        allowed[concepts[concepts >= 0]] = False
        return allowed

    def _similarities(self, text: Text) -> Floats:
        itself = self._snapshot.find(text.record.id) if text.record.id else None
        return self._blend.pool.similarities(self._snapshot, text, itself)

    def _choose(self, text: Text) -> tuple[Method, list[Choice]]:
        allowed, pool = self._allowed_for(text.record), self._blend.pool
        if self._by_usi:
            return "usi", self._summarise(text, allowed)
        similarities = self._similarities(text)
        candidates = self._blend.signals.candidates(text, similarities, allowed, self.limit)
        scores, named = self._blend.scores(candidates), {mention.concept for mention in text.mentions}
        choices = []
        for row in best(scores, self.limit).tolist():
            concept = int(candidates.concepts[row])
            places = pool.carriers(concept, similarities, CARRIERS)
            carriers = list(zip(pool.numbers[places].tolist(), similarities[places].tolist(), strict=True))
            wording = None
            if not carriers and concept not in named:
                labels = np.flatnonzero(self._ontology.term_concepts == concept)
                wording = self._ontology.terms[labels[candidates.label_shares[labels].argmax()]]
            choices.append(Choice(concept, float(scores[row]), carriers, wording))
        return "blend" if similarities.any() else "text", choices

    def _neighbours(self, text: Text | None, count: int) -> tuple[Ints, list[float | None]]:
        if ids := list(dict.fromkeys(self._options.neighbours)):
            numbers = np.array([*map(self._snapshot.number, ids)], np.int32)
            for id, size in zip(ids, np.diff(self._theme.subjects(numbers).starts), strict=True):
                if not size:
                    raise InputError(
                        f"The neighbour {id!r} has no subject in {self._ontology.name}. Leave it out."
                    )
            return numbers, [None] * len(numbers)
        if text is None:
            raise InputError("Give a title or an abstract, a stored document's id, or some neighbours.")
        similarities = self._similarities(text)
        places = best(similarities, count)
        return self._blend.pool.numbers[places], similarities[places].tolist()

    def _summarise(self, text: Text | None, allowed: Flags | None) -> list[Choice]:
        """By USI. A score is the share of the neighbours that have the subject."""
        point = self._options.point
        numbers, similarities = self._neighbours(text, maps.MAPPED if point else usi.NEIGHBOURS)
        if point and len(numbers):
            near = maps.nearest(maps.coordinates(self._measure, self._theme.subjects(numbers)), point)
            numbers, similarities = numbers[near], [similarities[i] for i in near]
        subjects = self._theme.subjects(numbers)
        owners, choices = subjects.owners(), []
        chosen = usi.annotation(self._measure, subjects, self.limit, self._options.mu, allowed)
        for concept in chosen.tolist():
            carriers = [(int(numbers[i]), similarities[i]) for i in owners[subjects.values == concept]]
            choices.append(Choice(concept, len(carriers) / len(numbers), carriers[:CARRIERS]))
        return sorted(choices, key=lambda choice: -choice.score)

    def _explained(
        self, texts: Sequence[Text | None], chosen: list[tuple[Method, list[Choice]]]
    ) -> list[Suggestions]:
        numbers = {n for _, choices in chosen for choice in choices for n, _ in choice.carriers}
        captions = self._blend.captions(self._snapshot, numbers)
        results = []
        for text, (method, choices) in zip(texts, chosen, strict=True):
            fields = dict(zip(TEXT_FIELDS, text.record.texts, strict=True)) if text else {}
            spans = dict(text.mentions) if text else {}
            suggestions = [
                Suggestion(
                    self._ontology.iris[concept],
                    self._ontology.labels[concept],
                    score,
                    [
                        Passage(f, start, end, fields[f][start:end])
                        for f, start, end in spans.get(concept, ())
                    ],
                    [Neighbour(*captions[n], similarity) for n, similarity in carriers],
                    wording,
                )
                for concept, score, carriers, wording in choices
                if score >= self._options.threshold
            ]
            calibrated = method == "blend" and self._blend.trees is not None
            results.append(Suggestions(self._ontology.name, method, calibrated, suggestions))
        return results
