"""Undo the swapping of Latin letters for look-alikes (Unicode Technical Standard 39, confusables)."""

import re
import unicodedata
from functools import lru_cache

FOREIGN_WORD = re.compile(r"\b[a-zA-Z\d]*[^\W\d_a-zA-Z][^\W_]*")
INVISIBLE = re.compile(r"\w[\u034f\u180e\u200b-\u200f\u2060-\u2064\ufe00-\ufe0f\ufeff]+\w")
LAST_LATIN = "ſ"  # accented letters end here


def undisguise(text: str) -> str:
    """One character for one, so offsets hold. Words that are really in another alphabet stay as they are."""
    return text if text.isascii() else FOREIGN_WORD.sub(lambda word: _restore(word[0]), text)


def disguised_words(text: str) -> int:
    words = [] if text.isascii() else set(text.split())
    return sum(undisguise(word) != word or bool(INVISIBLE.search(word)) for word in words)


def _restore(word: str) -> str:
    if max(word) <= LAST_LATIN or (len(word) == 1 and "GREEK" in unicodedata.name(word, "")):
        return word  # "α-synuclein" hides nothing
    restored = "".join(map(_look_alike, word))
    return restored if min(word) <= LAST_LATIN or restored.isascii() else word


@lru_cache(maxsize=4096)
def _look_alike(letter: str) -> str:
    if letter <= LAST_LATIN:
        return letter
    from confusable_homoglyphs.confusables import confusables_data

    def neighbours(letters: set[str]) -> set[str]:
        return {other["c"] for one in letters for other in confusables_data.get(one, ())}

    # The table joins each letter to one prototype, so its look-alikes lie within two steps. Cyrillic "к"
    # has none but through its capital.
    for form in (letter, letter.upper()):
        near = neighbours({form})
        if alike := [c for c in near | neighbours(near) if len(c) == 1 and c.isascii() and c.isalpha()]:
            best = min(alike, key=lambda c: (c.isupper() != form.isupper(), c))
            return best if form == letter else best.lower()
    return letter
