"""Records in: readers, extraction, weights, the store and the index."""
