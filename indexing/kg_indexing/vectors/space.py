class Space:
    pass
