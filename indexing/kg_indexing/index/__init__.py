"""The text index: postings, filters and facets, derived from the store."""
