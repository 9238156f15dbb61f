"""Searching, and scoring the search on a user's judgements."""

from collections.abc import Sequence
from functools import cached_property

from kg_indexing.progress import Progress, silent
from kg_search.ranking.candidates import Mode
from kg_search.ranking.evaluation import Evaluation, Judgements, evaluate
from kg_search.ranking.facets import Catalogue
from kg_search.ranking.results import Results
from kg_search.ranking.search import Sort, search
from kgserver.collection.base import Base, served


class Search(Base):
    @cached_property
    def _catalogue(self) -> Catalogue:
        return Catalogue()

    def _complete(self, progress: Progress) -> None:
        self._catalogue.follow(self.snapshot)
        super()._complete(progress)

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
            self.corpus.store,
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
        )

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
