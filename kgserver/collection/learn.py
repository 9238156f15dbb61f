from kgserver.collection.base import Base


class Learn(Base):
    pass
