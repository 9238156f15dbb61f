from kgserver.collection.base import Base


class People(Base):
    pass
