"""The command line, in one module for each area. `main.py` joins them."""
