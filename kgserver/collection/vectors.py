from kg_indexing.snapshot import Snapshot
from kgserver.collection.base import Base


class Vectors(Base):
    def _pending_embeddings(self, snapshot: Snapshot) -> int:
        return 0
