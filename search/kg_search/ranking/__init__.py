"""Search: reading a query, ranking the documents, and explaining each hit."""
