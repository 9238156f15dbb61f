from kgserver.collection.base import Base


class Clusters(Base):
    pass
