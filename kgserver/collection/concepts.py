from kgserver.collection.base import Base


class Concepts(Base):
    pass
