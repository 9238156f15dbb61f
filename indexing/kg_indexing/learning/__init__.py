"""A thesaurus learnt from the text of a collection."""
