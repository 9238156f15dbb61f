"""The web pages. Each calls `Collection`, and shows the results that the API gives."""
