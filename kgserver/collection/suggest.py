from kgserver.collection.base import Base


class Suggest(Base):
    pass
