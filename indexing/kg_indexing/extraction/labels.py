"""The ways in which a text may write a label."""

import re

from kg_indexing.text import clean

QUALIFIER = re.compile(r"\s+[(\[]([^()\[\]]*)[)\]]")
UNUSUAL = re.compile(r"[^A-Za-z0-9 ]")
TWO_SHORT_WORDS = re.compile(r"[A-Za-z][a-z]{2,5} [A-Za-z][a-z]{3,8}")
"""These are also written as one: "wave function", "data base"."""
HYPHEN = re.compile(r"(?<=[^\W\d_])-(?=\w)")


def wordings(label: str, preferred: bool = False) -> list[tuple[str, bool]]:
    """Each wording, and whether it lost a qualifier that told it from another sense.

    >>> [wording for wording, _ in wordings("Lymphoma, Non-Hodgkin")]
    ['Lymphoma, Non-Hodgkin', 'Non-Hodgkin Lymphoma', 'NonHodgkin Lymphoma']
    """
    if not UNUSUAL.search(label):
        if preferred and TWO_SHORT_WORDS.fullmatch(label):
            return [(label, False), (label.replace(" ", "").capitalize(), False)]
        return [(label, False)]
    if "$" in label or "\\" in label or "<" in label or not label.isascii():
        label = clean(label).text
    found = [(label, False)]
    qualified = False
    if (bracket := QUALIFIER.search(label)) and bracket.start():
        label, inside = QUALIFIER.sub("", label), bracket[1]
        if _abbreviates(inside, label):
            found.append((inside.upper() if inside.islower() else inside, False))
        elif _abbreviates(label, inside):
            found.append((inside, False))
        else:
            qualified = True
        found.append((label, qualified))
    parts = label.split(", ")
    if 1 < len(parts) <= 4 and " and " not in parts[-1]:
        label = " ".join(reversed(parts))
        found.append((label, qualified))
    if "-" in label and (closed := HYPHEN.sub("", label, count=1)) != label:
        found.append((closed, qualified))
    return found


def _abbreviates(short: str, long: str) -> bool:
    letters = iter(long.lower())
    return (
        short.isalnum()
        and short[:1].lower() == long[:1].lower()
        and (sum(map(str.isupper, short)) > 1 or (long.islower() and long.count(" ") + 1 == len(short) > 1))
        and all(letter in letters for letter in short.lower().removesuffix("s"))
    )
