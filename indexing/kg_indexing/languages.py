"""The languages that a collection can have, and what the extractor knows of each."""

import runpy
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path

from kg_ontologies.errors import InputError

Rules = tuple[tuple[str, str], ...]
"""Patterns and their replacements, over a word in lower case without accents."""


@dataclass(frozen=True)
class Language:
    name: str
    """As Snowball and tantivy know it."""
    articles: str
    links: str
    """The prepositions that a compound can do without: "anomaly of the kidney", "kidney anomaly"."""
    conjunctions: str
    head_first: bool
    """Whether a noun stands before its modifiers."""
    inflections: Rules
    """The first rule that fits takes off number, gender and case."""
    adverbs: str = "(?!)"
    """A pattern for the words that are no part of a term."""
    modifiers: str = "(?!)"
    """A pattern for the words that do not end one."""
    compounds: bool = False
    """Whether nouns are joined into one word."""
    spellings: Rules = ()
    """All are applied, after `inflections`."""
    derivations: Rules = ()
    """The first rule that fits is applied, before Snowball's stemmer."""


ENGLISH = Language(
    name="english",
    articles="the a an",
    links="of in",
    conjunctions="and or",
    head_first=False,
    adverbs=r"(?<!fami|noma|semb|supp|nopo|gopo|terf|epha|acty)(?<=...)ly$",
    modifiers=r"(?:..[^e]ed|ical|ional|[^t]able|ible|ous|ful|less|-like|-driven|^(?:high|low|large|small|strong)(?:e[r]|est)?)$",
    inflections=(
        (r"^(news|species|series|lens|bias|gas|atlas|mars|pancreas|diabetes|herpes|chaos)(es)?$", r"\1"),
        (r"^(physic|optic|economic|statistic|politic|mechanic|genetic|dynamic|electronic|ethic)s$", r"\1s"),
        (r"^(m|l)ice$", r"\1ouse"),
        (r"^(t)eeth$|^(f)eet$", r"\1\2oot"),
        (r"^tooth$", "toot"),
        (r"^children$", "child"),
        (r"^(wo|fisher|sales|business)?men$", r"\1man"),
        (r"^(criteri|phenomen|mitochondri|gangli|automat|polyhedr)a$", r"\1on"),
        (r"^(spectr|bacteri|maxim|minim|quant|strat|ser|curricul|atri|sept|cili|equilibri|ov)a$", r"\1um"),
        (
            r"(nucle|radi|stimul|fung|loc|foc|n[a]?ev|bronch|cocc|bacill|tor|calcul|thromb|embol|alveol)i$",
            r"\1us",
        ),
        (r"(matr|append|hel|cerv)ices$", r"\1ix"),
        (r"^(ind|vert|vort|cort|simpl|ap)ices$", r"\1ex"),
        (r"(phala|meni|lary)nges$", r"\1nx"),
        (r"(cal|hal|shel|lea|wol|hoo)ves$", r"\1f"),
        (r"(..)omata$", r"\1oma"),
        (r"(ly|the|gno|cri|ta|..[^lprc]o|ero|bro|cro|.[^b]cho)ses$", r"\1sis"),
        (r"(..[^aeiou])ae$", r"\1a"),
        (r"(vir|fet|foet|sin|stat|cens|foc|camp|^b|corp|plex)uses$", r"\1us"),
        (r"^(movie|calorie|cookie|prairie)s$|(\bache|headache|niche|cache|avalanche)s$", r"\1\2"),
        (r"(..)ies$", r"\1y"),
        (r"(ss|x|ch|sh|ato|ano|ito|cho|ero|ado)es$", r"\1"),
        (r"(..[^sui])s$", r"\1"),
    ),
    spellings=(
        (r"(?<=..)our(?=$|al|ed|ing|hood|ite|less|ful|ism|igen)(?<!\bfl...)(?<!cont...)", "or"),
        (r"(?<=...[iy])s(?=e$|ed$|er$|ing$|ation)", "z"),
        (r"[ao]e(?=[^s].)", "e"),
        (r"(?<=..[tb])re$", "er"),
        (r"(?<=..)ogue$", "og"),
        (r"(?<=...e)ll(?=ing$|ed$|er$)", "l"),
        (r"^sulph", "sulf"),
        (r"^disc$", "disk"),
        (r"^grey$", "gray"),
        (r"^ageing$", "aging"),
        (r"^aluminium$", "aluminum"),
        (r"gramme$", "gram"),
        (r"^(def|off|lic)ence$", r"\1ense"),
        (r"^leuc", "leuk"),
    ),
    derivations=(
        (r"(pla|sta)(?:sia|stic|sis)$", r"\1stic"),
        (r"(...[oy])(?:sis|tic)$", r"\1tic"),
        (r"(....)(?:ia|y|ic|ical|ism|ous|us|um|a)$", r"\1"),
    ),
)

LANGUAGES = {
    "en": ENGLISH,
    "fr": Language(
        name="french",
        articles="le la les l un une",
        links="de du des d",
        conjunctions="et ou",
        adverbs=r"(?:[ae]m|ique|[^b]ale|elle|ive|euse)ment$",
        head_first=True,
        inflections=(
            (r"^travaux$", "travail"),
            (r"(eau|eu|ou|yau)x$", r"\1"),
            (r"(..)(?:aux|ales?)$", r"\1al"),
            (r"(..)(?:(el)le|(en)ne|(er)e)s?$", r"\1\2\3\4"),
            (r"(...)ives?$", r"\1if"),
            (r"(...)euses?$", r"\1eu"),
            (r"(...)s$", r"\1"),
        ),
    ),
    "de": Language(
        name="german",
        articles="die das dem den ein eine einem einen",
        links="der des von vom eines einer",
        conjunctions="und oder sowie",
        modifiers="(?:isch|lich|ig|iert|end)(?:e[mnrs]?)?$",
        compounds=True,
        head_first=False,
        inflections=(
            (r"(nis)(?:se[sn]?)?$", r"\1"),
            (r"(..in)nen$", r"\1"),
            (r"(...e[rl])[ns]$", r"\1"),
            (r"(isch|lich|ig|al|ell|iv|ar|os)e[rm]$", r"\1"),
            (r"^(land|kind|haus|gut|wald|buch|bild|feld|mann|amt|.*(?:land|haus|gut|glied|kind))er$", r"\1"),
            (r"(...)(?:en|es|e)$", r"\1"),
            (r"(..[bdfghklmnrto])s$", r"\1"),
        ),
        spellings=((r"(?<![aeq])([aou])e", r"\1"), (r"(?<=...)er[ns]?$", "er"), ("graph", "graf")),
    ),
    "es": Language(
        name="spanish",
        articles="el la los las un una",
        links="de del",
        conjunctions="y e o u",
        adverbs="..mente$",
        head_first=True,
        inflections=(
            (r"(..)ces$", r"\1z"),
            (r"(..[^s])(?:es|e)$", r"\1"),
            (r"(..s)es?$", r"\1"),
            (r"(..[ao])s$", r"\1"),
        ),
    ),
}


def grammar(language: str) -> Language:
    if language not in LANGUAGES:
        raise InputError(f"The language {language!r} is not supported. Use one of {', '.join(LANGUAGES)}.")
    return LANGUAGES[language]


@cache
def stop_words(language: str) -> frozenset[str]:
    """spaCy's list, read without the half second that importing spaCy takes."""
    grammar(language)
    spacy = find_spec("spacy")
    assert spacy and spacy.origin
    path = Path(spacy.origin).parent / "lang" / language / "stop_words.py"
    return frozenset(runpy.run_path(str(path))["STOP_WORDS"])


@cache
def everyday_words(language: str) -> frozenset[str]:
    """Words that abstracts of any field use in passing, such as "state" and "review"."""
    return _word_list(language, "everyday")


@cache
def prose_words(language: str) -> frozenset[str]:
    """The verbs and adjectives that abstracts put between their terms, such as "reveal" and "novel"."""
    return _word_list(language, "prose")


def _word_list(language: str, name: str) -> frozenset[str]:
    grammar(language)
    return frozenset(
        (files("kg_indexing") / "wordlists" / f"{language}-{name}.txt").read_text("utf-8").split()
    )
