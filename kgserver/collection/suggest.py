"""Suggesting subjects, reviewing them, and scoring the suggestions."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from kg_indexing.catalogue import subjects_of
from kg_indexing.progress import Progress, silent
from kg_indexing.records import Record
from kg_indexing.snapshot import Snapshot
from kg_indexing.themes import Theme
from kg_ontologies.errors import InputError
from kg_ontologies.ontology import Concept
from kg_search.annotations import Document, describe
from kg_search.concepts import resolve
from kg_search.domains import fitting_ontology, rank_domains
from kg_search.suggestion import evaluation, reviews
from kg_search.suggestion.blend import FEWEST_EXAMPLES, current_blend
from kg_search.suggestion.maps import Map
from kg_search.suggestion.neighbours import indexed
from kg_search.suggestion.results import Options, Replacement, Suggestions, Verdict
from kg_search.suggestion.suggester import Suggester
from kgserver.collection.base import Base, RecordLike, as_record, served


class Suggest(Base):
    def suggest(
        self,
        record: RecordLike | None = None,
        ontology: str | None = None,
        *,
        id: str | None = None,
        **options: Any,
    ) -> Suggestions:
        """Subjects for a record, for the stored document `id`, or from `neighbours` alone.

        The keywords are those of `Options`. Nothing is stored.
        """
        return self._suggest(record, id, ontology, Options(**options))

    def suggest_many(
        self, records: Sequence[RecordLike], ontology: str | None = None, **options: Any
    ) -> list[Suggestions]:
        return self._suggest_many(list(records), ontology, Options(**options))

    def subject_map(
        self,
        record: RecordLike | None = None,
        ontology: str | None = None,
        *,
        id: str | None = None,
        tiles: int = 8,
        **options: Any,
    ) -> Map:
        """The record's neighbours on a plane. `suggest(..., point=(x, y))` annotates any point."""
        return self._subject_map(record, id, ontology, tiles, Options(**options))

    def evaluate_suggest(
        self,
        records: Sequence[RecordLike] | None = None,
        ontology: str | None = None,
        *,
        share: float = 0.2,
        seed: int = 0,
        progress: Progress = silent,
        **options: Any,
    ) -> evaluation.Evaluation:
        """On these records, or on a share of the collection's indexed documents, which is not learnt from."""
        tests = None if records is None else list(records)
        return self._evaluate_suggest(tests, ontology, share, seed, Options(**options), progress)

    @served
    def review(
        self,
        id: str,
        accept: list[str] | None = None,
        reject: list[str] | None = None,
        replace: dict[str, str] | None = None,
        *,
        by: str | None = None,
        ontology: str | None = None,
    ) -> Document:
        """Store verdicts on a document's subjects. A concept is given by its IRI, a notation or a label."""
        with self.corpus.writing():
            snapshot = self.snapshot
            number = snapshot.number(id)
            (record,) = snapshot.records([number])
            self.corpus.add(
                [reviews.reviewed(snapshot, record, accept or [], reject or [], replace or {}, by, ontology)]
            )
            return describe(self.snapshot, number)

    @served
    def review_many(
        self, verdicts: list[Verdict], *, by: str | None = None, ontology: str | None = None
    ) -> int:
        """Store all of these verdicts, or none if one cannot be followed. Returns on how many documents."""
        with self.corpus.writing():
            return self.corpus.add(reviews.all_reviewed(self.snapshot, verdicts, by, ontology)).seen

    @served
    def subjects(self, id: str) -> list[Concept]:
        """A stored document's subjects as they stand: from its record, its keywords and its reviews."""
        snapshot = self.snapshot
        number = snapshot.number(id)
        return subjects_of(snapshot, number, *snapshot.records([number]))

    @served
    def identify(self, records: list[Record]) -> list[Record]:
        """Each record that `add` would take for a stored document gets that one's id and reviews."""
        return [reviews.identified(self.corpus.store, record) for record in records]

    @served
    def replacements(self, concept: str, ontology: str | None = None, limit: int = 20) -> list[Replacement]:
        """The nearest concepts, to offer in place of a suggestion that is not quite right."""
        return reviews.replacements(*resolve(self.snapshot, concept, ontology), limit)

    @served
    def _suggest(
        self, record: RecordLike | None, id: str | None, ontology: str | None, options: Options
    ) -> Suggestions:
        suggester, given = _prepared(self.snapshot, record, id, ontology, options)
        return suggester.suggest([given])[0] if given else suggester.suggest_without_text()

    @served
    def _suggest_many(
        self, records: list[RecordLike], ontology: str | None, options: Options
    ) -> list[Suggestions]:
        snapshot, given = self.snapshot, [*map(as_record, records)]
        themes = _themes(snapshot, given, ontology, options)
        results: dict[int, Suggestions] = {}
        for theme in dict.fromkeys(themes):
            rows = [row for row, each in enumerate(themes) if each is theme]
            suggester = Suggester(snapshot, current_blend(snapshot, theme), options)
            results.update(zip(rows, suggester.suggest([given[row] for row in rows]), strict=True))
        return [results[row] for row in range(len(given))]

    @served
    def _subject_map(
        self, record: RecordLike | None, id: str | None, ontology: str | None, tiles: int, options: Options
    ) -> Map:
        suggester, given = _prepared(self.snapshot, record, id, ontology, options)
        return suggester.map(given, tiles)

    @served
    def _evaluate_suggest(
        self,
        records: list[RecordLike] | None,
        ontology: str | None,
        share: float,
        seed: int,
        options: Options,
        progress: Progress = silent,
    ) -> evaluation.Evaluation:
        snapshot = self.snapshot
        theme = snapshot.theme(ontology)
        tests = (
            evaluation.held_out(snapshot, theme, share, seed)
            if records is None
            else [*map(as_record, records)]
        )
        return evaluation.evaluate(snapshot, theme, tests, options, progress)

    def _complete(self, progress: Progress) -> None:
        snapshot = self.snapshot
        for theme in snapshot.themes.values():
            if len(indexed(snapshot, theme)) >= FEWEST_EXAMPLES:
                current_blend(snapshot, theme, progress)
        super()._complete(progress)


def _prepared(
    snapshot: Snapshot, record: RecordLike | None, id: str | None, ontology: str | None, options: Options
) -> tuple[Suggester, Record | None]:
    if record is not None and id is not None:
        raise InputError("Both a record and a stored document's id were given. Give one of them.")
    given = None if record is None else as_record(record)
    if id is not None:
        (given,) = snapshot.records([snapshot.number(id)])
    (theme,) = _themes(snapshot, [given], ontology, options)
    return Suggester(snapshot, current_blend(snapshot, theme), options), given


def _themes(
    snapshot: Snapshot, records: Sequence[Record | None], ontology: str | None, options: Options
) -> list[Theme]:
    """For each record, the ontology that is named, that the options point to, or that fits the text."""
    texts = [record for record in records if record]
    if not ontology and len(snapshot.themes) > 1:
        if options.within:
            ontology = resolve(snapshot, options.within[0])[0].name
        elif options.neighbours:
            numbers = np.array([*map(snapshot.number, options.neighbours)], np.int32)
            ontology = max(snapshot.themes, key=lambda n: len(snapshot.themes[n].subjects(numbers).values))
        elif texts:
            ranked = zip(rank_domains(snapshot, texts), snapshot.analyser.annotate(texts), strict=True)
            return [snapshot.theme(fitting_ontology(*each)) for each in ranked]
    return [snapshot.theme(ontology or None)] * len(records)
