"""Files in, records out: one module for each family of formats, and `files` to choose among them."""
