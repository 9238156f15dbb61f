"""A token's part in a term, and the forms under which it is compared."""

import re
import unicodedata
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

import Stemmer

from kg_indexing.extraction.memo import Memo
from kg_indexing.languages import Rules, everyday_words, grammar, stop_words

LETTER = r"[^\W_α-ωΑ-Ω]"
TOKEN = re.compile(rf"{LETTER}+(?:(?<=\d)[.,]\d+)*(?:\+\+|[+#](?!\w))?|['’][sS]\b|[α-ωΑ-Ωά-ώ]+|\S")
JOINERS = frozenset(["-", "–", "−", "_", "'", "’", '"', "“", "”", "‘", "'s", "’s", "'S", "’S"])
LONGEST_WORD = 60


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
    root: str
    """The same for "hypoplastic" and "hypoplasia"."""


def fold(text: str) -> str:
    """In lower case and without accents. A lone Greek letter is spelled out."""
    if text.isascii():
        return text.lower()
    if len(text) == 1 and (name := unicodedata.name(text, "")).startswith("GREEK"):
        return name.split()[-1].lower().replace("lamda", "lambda")
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))


def is_acronym(token: str) -> bool:
    """Whether its capitals are part of its spelling, as in AIDS, mRNA and As."""
    return len(token) <= 6 and not token.islower() and (len(token) <= 2 or any(map(str.isupper, token[1:])))


class Rewriter:
    """Applies rules, after one search that tells most words that no rule is for them."""

    def __init__(self, rules: Rules, only_first: bool) -> None:
        self.rules = [(re.compile(pattern), replacement) for pattern, replacement in rules]
        self.any = re.compile("|".join(pattern for pattern, _ in rules) or "(?!)")
        self.only_first = only_first

    def __call__(self, word: str) -> str:
        if self.any.search(word):
            for pattern, replacement in self.rules:
                if pattern.search(word):
                    word = pattern.sub(replacement, word)
                    if self.only_first:
                        break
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
        self.inflect = Rewriter(rules.inflections, only_first=True)
        self.spell = Rewriter(rules.spellings, only_first=False)
        self.derive = Rewriter(rules.derivations, only_first=True)
        self.stem = Stemmer.Stemmer(rules.name, 0).stemWord
        self.words = Memo(self._word)
        self.stop_words = stop_words(language)
        self.everyday = frozenset(self.words[word].form for word in everyday_words(language))

    def read(self, phrase: str) -> list[Word]:
        return [self.words[token] for token in TOKEN.findall(phrase) if token not in JOINERS]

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
            return Word(token, Role.JOINER, "", "")
        if not token[0].isalnum():
            return Word(token, Role.MARK, token, token)
        folded = fold(token)
        if folded in self.roles or not folded.isalpha() or len(folded) > LONGEST_WORD:
            return Word(token, self.roles.get(folded, Role.CONTENT), folded, folded)
        if token[-1] == "s" and len(token) > 2 and token[-2].isupper():
            folded = folded[:-1]
        form = self.spell(self.inflect(folded))
        return Word(token, Role.CONTENT, form, self.stem(self.derive(form)))


@cache
def morphology(language: str) -> Morphology:
    return Morphology(language)
