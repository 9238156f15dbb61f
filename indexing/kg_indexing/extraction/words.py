"""A token's part in a term, and the forms under which it is compared."""

import re
import threading
import unicodedata
from enum import Enum, auto
from functools import cache
from hashlib import blake2b
from typing import NamedTuple

import Stemmer  # type: ignore[import-not-found]

from kg_indexing.extraction.memo import Memo
from kg_indexing.grammars import NOTHING
from kg_indexing.languages import everyday_words, grammar, prose_words, stop_words
from kg_ontologies.accents import unaccented

LETTER = r"[^\W_α-ωΑ-Ω]"
TOKEN = re.compile(rf"{LETTER}+(?:(?<=\d)[.,]\d+)*(?:\+\+|[+#](?!\w))?|['’][sS]\b|[α-ωΑ-Ωά-ώ]+|\S")
JOINERS = frozenset(["-", "–", "−", "_", "'", "’", '"', "“", "”", "‘", "'s", "’s", "'S", "’S"])
LONGEST_WORD = 60
PAUSE = -1


class Role(Enum):
    CONTENT = auto()
    LINK = auto()
    ARTICLE = auto()
    CONJUNCTION = auto()
    MARK = auto()
    JOINER = auto()
    """A hyphen, a quote or a possessive, which a term reads through."""


class Word(NamedTuple):
    text: str
    role: Role
    form: str
    """The same for "Tumours" and "tumor"."""
    root: int
    """A hash that is the same for "hypoplastic" and "hypoplasia". It is `PAUSE` for punctuation and
    conjunctions, and 0 for the other tokens that are not content."""


def fold(text: str) -> str:
    """In lower case and without accents. A lone Greek letter is spelled out."""
    if text.isascii():
        return text.lower()
    if len(text) == 1 and (name := unicodedata.name(text, "")).startswith("GREEK"):
        return name.split()[-1].lower().replace("lamda", "lambda")
    return unaccented(text.casefold())


def is_acronym(token: str) -> bool:
    """Whether its capitals are part of its spelling, as in AIDS, mRNA and As."""
    return len(token) <= 6 and not token.islower() and (len(token) <= 2 or any(map(str.isupper, token[1:])))


class Endings:
    """Replaces the longest ending that a table has, as long as `shortest` letters remain."""

    def __init__(self, table: str, shortest: int) -> None:
        rules = [rule.partition(">") for rule in table.split()]
        self.replacements = {old[::-1]: new if arrow else old.lstrip("^") for old, arrow, new in rules}
        backwards = sorted(self.replacements, key=len, reverse=True)
        self.pattern = re.compile("|".join(map(re.escape, backwards)) or NOTHING)
        self.shortest = shortest

    def __call__(self, word: str) -> str:
        if ending := self.pattern.match(word[::-1] + "^"):
            changed = word[: -ending.end()] + self.replacements[ending[0]]
            if len(changed) >= self.shortest:
                return changed
        return word


class Morphology:
    def __init__(self, language: str) -> None:
        rules = grammar(language)
        self.language, self.head_first = language, rules.head_first
        self.roles = {
            **dict.fromkeys(rules.articles.split(), Role.ARTICLE),
            **dict.fromkeys(rules.links.split(), Role.LINK),
            **dict.fromkeys(rules.conjunctions.split(), Role.CONJUNCTION),
        }
        self.conjunctions = frozenset(rules.conjunctions.split())
        self.inflect, self.derive = Endings(rules.inflections, 3), Endings(rules.derivations, 5)
        self._spellings = [(re.compile(pattern), spelling) for pattern, spelling in rules.spellings]
        self._respelled = re.compile("|".join(pattern for pattern, _ in rules.spellings) or NOTHING)
        self.stem = Stemmer.Stemmer(rules.name, 0).stemWord
        self._underived = rules.underived
        self._stemming = threading.Lock()
        self._reductions = Memo(self._reduce)
        self.words = Memo(self._word)
        self._adjectives = re.compile(rules.adjectives)
        self.stop_words, self.prose = stop_words(language), prose_words(language)
        self.everyday = frozenset(self.words[word].form for word in everyday_words(language))

    def read(self, phrase: str) -> tuple[Word, ...]:
        if phrase.isalpha() and phrase.isascii():
            return (self.words[phrase],)
        return tuple([self.words[token] for token in TOKEN.findall(phrase) if token not in JOINERS])

    def without_article(self, label: str) -> str:
        """An article of one or two letters stays: it is a symbol or a name, as in "A stars", "El Niño"."""
        first, _, rest = label.partition(" ")
        return rest if rest and len(first) > 2 and self.roles.get(first.lower()) is Role.ARTICLE else label

    def is_modifier(self, word: Word) -> bool:
        return bool(self._adjectives.search(word.form))

    def is_plural(self, token: str) -> bool:
        return token.endswith("s") and not self.words[token].form.endswith("s")

    def is_ordinary(self, token: str) -> bool:
        """Whether the dictionary has it as a word, as it has "aids" and not "agn"."""
        import simplemma

        word = token.lower()
        if word in self.stop_words:
            return True
        return simplemma.is_known(word, self.language) and not is_acronym(
            simplemma.lemmatize(word, self.language)
        )

    def _word(self, token: str) -> Word:
        if token in JOINERS or (token.isspace() and token.count("\n") < 2):
            return Word(token, Role.JOINER, "", 0)
        if not token[0].isalnum():
            return Word(token, Role.MARK, token, PAUSE)
        folded = fold(token)
        if role := self.roles.get(folded):
            return Word(token, role, folded, PAUSE if role is Role.CONJUNCTION else 0)
        if token[-1] == "s" and len(token) > 2 and token[-2].isupper():
            folded = folded[:-1]
        return Word(token, Role.CONTENT, *self._reductions[folded])

    def _reduce(self, word: str) -> tuple[str, int]:
        form = root = word
        if word.isalpha() and len(word) <= LONGEST_WORD:
            form = self.inflect(word)
            for pattern, spelling in self._spellings if self._respelled.search(form) else ():
                form = pattern.sub(spelling, form)
            root = form
            if not form.endswith(self._underived):
                with self._stemming:
                    root = self.stem(self.derive(form))
        return form, int.from_bytes(blake2b(root.encode(), digest_size=7).digest()) + 1


@cache
def morphology(language: str) -> Morphology:
    return Morphology(language)
