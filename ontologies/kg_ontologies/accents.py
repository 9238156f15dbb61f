"""Letters without their accents."""

import unicodedata


def unaccented(text: str) -> str:
    """Ligatures and other compatibility forms are spelled out too. Case is kept.

    >>> unaccented("Sjögren's ﬁrst café")
    "Sjogren's first cafe"
    """
    if text.isascii():
        return text
    return "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
