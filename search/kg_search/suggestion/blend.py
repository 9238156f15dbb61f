"""Learning how to weigh the signals, by suggesting subjects for documents whose subjects are known."""

import json
import math
from collections.abc import Iterator
from functools import cached_property
from itertools import compress
from weakref import WeakKeyDictionary

import numpy as np

from kg_indexing.files import Arrays
from kg_indexing.progress import Progress, silent
from kg_indexing.records import Record
from kg_indexing.snapshot import Snapshot
from kg_indexing.themes import Theme
from kg_ontologies.arrays import Flags, Floats, Ints, Rows
from kg_search.suggestion.bags import MOST_CHARACTERS, Bag, read_texts, stored_bags
from kg_search.suggestion.memory import Memory, label_stems, remember
from kg_search.suggestion.neighbours import Pool, indexed
from kg_search.suggestion.signals import Candidates, Signals
from kg_search.suggestion.trees import Trees, fit_trees, probabilities

MOST_REMEMBERED = 20_000
MOST_SUBJECTS = 200
"""A document with more is a neighbour, but is not learnt from: it has too many pairs of them."""
MOST_EXAMPLES = 1_400
FEWEST_EXAMPLES = 100
FOLDS = 5
GROWTH = 1.2
"""The blend is also renewed as the indexed documents grow by this factor, however few of all they are."""
STAGE = "Learning subjects"


class Blend:
    """A fitted blend, with these documents as its neighbours."""

    def __init__(self, snapshot: Snapshot, theme: Theme, members: Ints, fitted: Arrays) -> None:
        memory = Memory.from_arrays(fitted)
        same = snapshot.digests.take(memory.numbers, mode="clip") == fitted["digests"]
        self._captions = fitted["captions"], memory.numbers, same
        self.theme = theme
        self.pool = Pool(theme, memory, members, memory.numbers[same])
        self.signals = Signals(self.pool)
        self.trees = Trees._make(fitted[name] for name in Trees._fields) if "roots" in fitted else None
        self.usual_size = round(len(theme.subjects(members).values) / len(members)) if len(members) else None
        """How many subjects the indexers give a document."""

    def captions(self, snapshot: Snapshot, numbers: set[int]) -> dict[int, tuple[str, str]]:
        """Each document's id and title. Reading them from the index would take longer than suggesting."""
        known = self._known_captions
        others = [number for number in numbers if number not in known]
        read = dict(zip(others, map(_caption, snapshot.records(others)), strict=True)) if others else {}
        return {number: read.get(number) or known[number] for number in numbers}

    @cached_property
    def _known_captions(self) -> dict[int, tuple[str, str]]:
        encoded, numbers, same = self._captions
        return dict(compress(zip(numbers.tolist(), json.loads(encoded.tobytes()), strict=True), same))

    def scores(self, candidates: Candidates) -> Floats:
        if self.trees is None:
            return -np.expm1(-candidates.rough)
        return probabilities(self.trees, candidates.signals)


_BLENDS: WeakKeyDictionary[Snapshot, dict[str, Blend]] = WeakKeyDictionary()


def current_blend(snapshot: Snapshot, theme: Theme, progress: Progress = silent) -> Blend:
    """Of all indexed documents. It is fitted if need be, and kept for as long as the snapshot is."""
    blends, name = _BLENDS.setdefault(snapshot, {}), theme.ontology.name
    if name not in blends:
        members = indexed(snapshot, theme)
        step = math.floor(math.log((len(members) + 1) / (FEWEST_EXAMPLES + 1), GROWTH))
        fitted = snapshot.models.get(
            f"subjects-{name}-{step}", lambda: fit(snapshot, theme, members, progress)
        )
        blends[name] = Blend(snapshot, theme, members, fitted)
    return blends[name]


def fit(snapshot: Snapshot, theme: Theme, members: Ints, progress: Progress = silent) -> Arrays:
    progress(STAGE, 0, 1)
    ordinary = members[np.diff(theme.subjects(members).starts) <= MOST_SUBJECTS]
    numbers = np.random.default_rng(0).permutation(ordinary)[:MOST_REMEMBERED]
    bags, captions, labels = [], [], label_stems(snapshot, theme)
    for record, bag in stored_bags(snapshot, theme, numbers):
        bags.append(bag)
        captions.append(_caption(record))
    fitted = {
        **remember(theme, numbers, bags, labels).arrays(),
        "digests": snapshot.digests[numbers],
        "captions": np.frombuffer(json.dumps(captions).encode(), np.uint8),
    }
    if len(numbers) >= FEWEST_EXAMPLES:
        examples = _examples(snapshot, theme, numbers, bags, labels, progress)
        signals, right = map(np.concatenate, zip(*examples, strict=True))
        if right.any() and not right.all():
            fitted |= fit_trees(signals, right)._asdict()
    return fitted


def _caption(record: Record) -> tuple[str, str]:
    return record.id or "", record.title


def _examples(
    snapshot: Snapshot, theme: Theme, numbers: Ints, bags: list[Bag], labels: Rows, progress: Progress
) -> Iterator[tuple[Floats, Flags]]:
    """Each document's signals come from a memory that lacks it, as those of a new text will."""
    count = min(len(numbers), MOST_EXAMPLES)
    fold = min(math.ceil(len(numbers) / FOLDS), count)
    for start in range(0, count, fold):
        end = min(start + fold, count)
        rest = np.delete(numbers, slice(start, end))
        pool = Pool(theme, remember(theme, rest, bags[:start] + bags[end:], labels), rest, rest)
        signals, subjects = Signals(pool), theme.subjects(numbers[start:end])
        # A keyword that names a concept is one of the answers.
        records = [
            each.model_copy(update={"keywords": [], "abstract": each.abstract[:MOST_CHARACTERS]})
            for each in snapshot.stream(numbers[start:end])
        ]
        for row, text in enumerate(read_texts(snapshot, theme, records)):
            progress(STAGE, start + row, count)
            candidates = signals.candidates(text, pool.similarities(snapshot, text))
            yield candidates.signals, (candidates.concepts[:, None] == subjects.row(row)).any(axis=1)
