from kgserver.collection.base import Base


class Sparql(Base):
    pass
