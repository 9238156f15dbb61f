"""Subjects for a text, learnt from the documents that people have indexed."""
