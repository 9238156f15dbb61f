"""Searching."""

from kg_search.ranking.ranker import Mode
from kg_search.ranking.results import Results
from kg_search.ranking.search import search
from kgserver.collection.base import Base, served


class Search(Base):
    @served
    def search(self, q: str, limit: int = 10, offset: int = 0, mode: Mode = "hybrid") -> Results:
        return search(self.snapshot, q, limit, offset, mode)
