"""Sentence vectors: the encoder, and the vectors that follow the documents."""
