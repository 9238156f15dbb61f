"""Semantic search on a knowledge graph."""
