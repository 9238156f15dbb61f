from kgserver.collection.base import Base


class Fit(Base):
    pass
