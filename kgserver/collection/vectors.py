"""Sentence vectors, which follow the writes."""

from os import PathLike
from typing import Any

from kg_indexing.progress import Progress, silent
from kg_indexing.snapshot import Snapshot
from kg_indexing.vectors.space import Embeddings
from kgserver.collection.base import Base


class Vectors(Base):
    def __init__(
        self, data: str | PathLike[str] | None = None, *, progress: Progress = silent, **settings: Any
    ) -> None:
        super().__init__(data, progress=progress, **settings)
        self._embeddings = Embeddings(self.settings.embedding_model, self.folder.vectors)

    def _pending_embeddings(self, snapshot: Snapshot) -> int:
        return self._embeddings.pending(snapshot)

    def _complete(self, progress: Progress) -> None:
        super()._complete(progress)
        self._embeddings.follow(lambda: self.snapshot, progress, self.corpus.scheduler)
