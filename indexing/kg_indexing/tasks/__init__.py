"""Task ontologies: who and what stands behind the documents, filled from their metadata."""
