from kgserver.collection.base import Base


class Search(Base):
    pass
