from kgserver.collection.base import Base


class Check(Base):
    pass
