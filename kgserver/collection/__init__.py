"""`Collection`, the Python API, in one part for each area. `whole.py` joins them."""
