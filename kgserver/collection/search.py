"""Searching, and scoring the search on a user's judgements."""

from collections.abc import Sequence
from functools import cached_property

from kg_indexing.identity import keys
from kg_indexing.iris import DOCUMENTS, document_id
from kg_indexing.progress import Progress, silent
from kg_indexing.records import Record
from kg_ontologies.namespaces import KG
from kg_search.ranking.candidates import Mode
from kg_search.ranking.evaluation import Evaluation, Judgements, evaluate
from kg_search.ranking.facets import Catalogue
from kg_search.ranking.results import Results
from kg_search.ranking.search import Sort, search
from kgserver.collection.base import served
from kgserver.collection.vectors import Vectors


class Search(Vectors):
    @cached_property
    def _catalogue(self) -> Catalogue:
        return Catalogue()

    @served
    def search(
        self,
        q: str = "",
        limit: int = 10,
        offset: int = 0,
        mode: Mode = "hybrid",
        *,
        sort: Sort = "relevance",
        like: str | None = None,
        meanings: Sequence[str] = (),
        facets: bool = True,
        explain: bool = True,
    ) -> Results:
        """Any text is a query, and may have phrases, AND, OR, NOT and fields.

        `like` is the id of a document to find more of. `meanings` are the IRIs to choose for ambiguous terms.
        Without `explain` there are no snippets, concept matches or spelling suggestion.
        """
        return search(
            self.snapshot,
            self._embeddings.space if mode == "hybrid" else None,
            self._catalogue if facets else None,
            q,
            limit=limit,
            offset=offset,
            mode=mode,
            sort=sort,
            like=like,
            meanings=[meanings] if isinstance(meanings, str) else meanings,
            explain=explain,
            with_doi=self._with_doi,
        )

    def _with_doi(self, doi: str) -> list[str]:
        """The index holds no DOIs, but the store does, among the keys that find duplicates."""
        key = keys(Record(title=doi, doi=doi))[0]
        return [document_id(iri) for iri in self.corpus.store.subjects(KG + "key", key, DOCUMENTS)]

    @served
    def evaluate_search(
        self,
        queries: dict[str, str],
        judgements: Judgements,
        mode: Mode = "hybrid",
        progress: Progress = silent,
    ) -> Evaluation:
        """`queries` are texts by id, and `judgements` give each query's grades by document id."""
        return evaluate(self.snapshot, self._embeddings.space, queries, judgements, mode, progress)
