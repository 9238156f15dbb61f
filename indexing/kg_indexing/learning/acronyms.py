"""The acronyms that a collection defines, and on whose meaning it agrees."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from kg_indexing.extraction.acronyms import definitions
from kg_indexing.extraction.tokens import Reader
from kg_indexing.phrases import term_key

BRACKETED = re.compile(r"\(\w+[A-Z]|[A-Z]s? \(\w")
AGREEMENT = 0.6


def defined_acronyms(sentences: Iterable[str], language: str) -> dict[str, str]:
    """Each acronym's long form, in its commonest wording."""
    reader = Reader()
    meanings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for sentence in filter(BRACKETED.search, sentences):
        tokens = reader.read(sentence)
        for acronym, _, first, last in definitions([tokens]):
            meanings[acronym][" ".join(tokens.phrase(first, last).split())] += 1
    agreed = {}
    for acronym, wordings in meanings.items():
        keys = Counter(term_key(wording, language) for wording in wordings.elements())
        key, count = keys.most_common(1)[0]
        if count >= AGREEMENT * keys.total() and " " in key and (count > 1 or len(acronym) > 2):
            agreed[acronym] = next(
                text for text, _ in wordings.most_common() if term_key(text, language) == key
            )
    return agreed
