"""A text as the reuse check sees it: undisguised sentences of words, without boilerplate and formulas."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from kg_indexing.records import Record
from kg_indexing.text import clean, sentences
from kg_ontologies.accents import unaccented
from kg_search.check.disguise import undisguise
from kg_search.check.vocabulary import NUMBERS, Vocabulary, stemmer

UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"  # Thai, kana and Han: each character is a word
WORD = re.compile(rf"\d+(?:\.\d+)?|[{UNSPACED}]|[^\W\d_{UNSPACED}]+")
THOUSANDS = re.compile(r",(?<=\d,)(?=\d{3})")
LONGEST_TEXT = 100_000  # characters
FEWEST_STEMS = 15  # distinct content words, about 30 running words: under this, chance looks like reuse


@dataclass(frozen=True, eq=False)
class Sentence:
    """The offsets are into the original, and `text` is cleaned. `stems` are those of the content words."""

    start: int
    end: int
    text: str
    words: list[str]
    stems: list[str]

    @cached_property
    def runs(self) -> set[int]:
        """The hashes of its three-word runs."""
        return set(map(hash, zip(self.words, self.words[1:], self.words[2:], strict=False)))

    @cached_property
    def pairs(self) -> set[tuple[str, str]]:
        return set(pairwise(self.stems))


@dataclass(frozen=True, eq=False)
class Wording:
    field: str
    sentences: list[Sentence]
    vocabulary: Vocabulary

    @classmethod
    def of(cls, record: Record, vocabulary: Vocabulary) -> "Wording":
        """The abstract, or failing that the title: a shared title says nothing about the text beneath it."""
        field, text = ("abstract", record.abstract) if record.abstract.strip() else ("title", record.title)
        kept = [s for s in read_sentences(text, vocabulary) if not _is_formula(s, vocabulary)]
        return cls(field, kept, vocabulary)

    @cached_property
    def counts(self) -> Counter[str]:
        """Each stem's count, in the order of first use."""
        return Counter([stem for sentence in self.sentences for stem in sentence.stems])

    @cached_property
    def rarities(self) -> dict[str, float]:
        return {stem: self.vocabulary.rarity(stem) for stem in self.counts}

    @cached_property
    def runs(self) -> set[int]:
        return set().union(*(sentence.runs for sentence in self.sentences))

    @cached_property
    def pairs(self) -> set[tuple[str, str]]:
        return set().union(*(sentence.pairs for sentence in self.sentences))

    @cached_property
    def places(self) -> dict[str, list[int]]:
        """The sentences that have each stem."""
        places: dict[str, list[int]] = {stem: [] for stem in self.counts}
        for place, sentence in enumerate(self.sentences):
            for stem in set(sentence.stems):
                places[stem].append(place)
        return places

    @cached_property
    def weights(self) -> list[float]:
        """Each sentence's summed rarity."""
        return [sum(map(self.rarities.__getitem__, dict.fromkeys(each.stems))) for each in self.sentences]

    @cached_property
    def vector(self) -> dict[str, float]:
        """Count times rarity, at unit length."""
        weights = {stem: count * self.rarities[stem] for stem, count in self.counts.items()}
        length = math.hypot(*weights.values())
        return {stem: weight / length for stem, weight in weights.items()}

    def cosine(self, other: "Wording") -> float:
        ours, theirs = self.vector, other.vector
        return math.fsum([ours[stem] * theirs[stem] for stem in ours.keys() & theirs.keys()])

    @property
    def too_short(self) -> bool:
        return len(self.counts) < FEWEST_STEMS

    def is_version_of(self, other: "Wording") -> bool:
        shared = len(self.counts.keys() & other.counts.keys())
        return 2 * shared >= min(len(self.counts), len(other.counts))


def read_sentences(text: str, vocabulary: Vocabulary) -> Iterator[Sentence]:
    cleaned = clean(text[:LONGEST_TEXT])
    plain = undisguise(cleaned.text)
    stem, stop_words = stemmer(vocabulary.language), vocabulary.stop_words
    for start, end in sentences(plain):
        folded = THOUSANDS.sub("", unaccented(plain[start:end]).casefold())
        words = [NUMBERS.get(word) or word for word in WORD.findall(folded)]
        content = [stem(word) for word in words if word not in stop_words]
        yield Sentence(*cleaned.original(start, end), plain[start:end], words, content)


def _is_formula(sentence: Sentence, vocabulary: Vocabulary) -> bool:
    stock = vocabulary.stock_words
    telling = len([stem for stem in sentence.stems if stem not in stock or stem[0].isdigit()])
    return 5 * telling <= len(sentence.stems)
