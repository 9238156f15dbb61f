"""How much a shared word tells. The table is fixed, so a score means the same in any collection."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files

import Stemmer  # type: ignore[import-not-found]

from kg_indexing.languages import grammar, stop_words

RAREST = 7.6  # -ln(share of abstracts) given to any English word that the table lacks
TYPICAL = 5.5  # given to every word of a language that has no table
EVERYDAY = 3.0  # words under this are in more than one abstract in twenty
STEM_LETTERS = 7  # joins derivations that a stemmer leaves apart
BRITISH_S = re.compile(r"is(?<=\w{6})(?=e[ds]?\b|ing\b|ation)")

_SPELLED = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty"
)
NUMBERS = {word: str(number) for number, word in enumerate(_SPELLED.split())}


@cache
def stemmer(language: str) -> Callable[[str], str]:
    algorithm = grammar(language).name

    @lru_cache(maxsize=200_000)
    def stem(word: str) -> str:
        spelled = BRITISH_S.sub("iz", word) if language == "en" else word
        return str(Stemmer.Stemmer(algorithm, 0).stemWord(spelled)[:STEM_LETTERS])  # threads cannot share one

    return stem


@dataclass(frozen=True)
class Vocabulary:
    language: str
    stop_words: frozenset[str]
    rarities: dict[str, float]
    unlisted: float
    stock_words: frozenset[str]
    stock_pairs: frozenset[tuple[str, str]]

    def rarity(self, stem: str) -> float:
        return self.rarities.get(stem, self.unlisted)


@cache
def vocabulary(language: str) -> Vocabulary:
    if language != "en":
        return Vocabulary(language, stop_words(language), {}, TYPICAL, frozenset(), frozenset())
    folder = files("kg_search.check")
    table = json.loads((folder / "common_words.json").read_text("utf-8"))
    rarities = {stem: float(rarity) for rarity, row in table["rarities"].items() for stem in row.split()}
    pairs = frozenset((first, second) for first, row in table["pairs"].items() for second in row.split())
    formulas = (folder / "stock_words.txt").read_text("utf-8").partition("\n")[2].split()
    stock = {
        *map(stemmer(language), formulas),
        *(stem for stem, rarity in rarities.items() if rarity < EVERYDAY),
    }
    return Vocabulary(language, stop_words(language), rarities, RAREST, frozenset(stock), pairs)
