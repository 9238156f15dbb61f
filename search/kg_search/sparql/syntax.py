"""Just enough reading of a query's text to rewrite parts of it. Oxigraph does the parsing."""

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from pyoxigraph import NamedNode, Store

from kg_ontologies.errors import InputError
from kg_ontologies.namespaces import PREFIXES

_TOKEN = re.compile(
    r"""\#[^\r\n]*
    | (?P<string> \"\"\"(?:[^\\]|\\.)*?\"\"\" | '''(?:[^\\]|\\.)*?'''
                | "(?:[^"\\\n]|\\.)*+" | '(?:[^'\\\n]|\\.)*+' )(?:@[A-Za-z0-9-]+)?
    | (?P<iri> <[^<>"{}|^`\x00-\x20]*+> )
    | (?P<variable> [?$]\w+ )
    | (?P<prefixed> (?:[^\W\d_][\w.-]*+)?:(?:\.*(?:[\w:%-]|\\.))*+ )
    | (?P<number> \d*\.\d+ | \d+ )
    | (?P<word> \w+ )
    | (?P<mark> \S )""",
    re.VERBOSE | re.DOTALL,
)
_UPDATES = {"INSERT", "DELETE", "LOAD", "CLEAR", "CREATE", "DROP", "COPY", "MOVE", "ADD", "WITH"}

BASE = "urn:kgserver:query/"
NO_UPDATES = (
    "SPARQL Update is not offered. Write your own graphs with PUT, POST or DELETE on /store?graph=IRI, "
    "and documents with POST /api/documents or `kgserver add`."
)


class Token(NamedTuple):
    kind: str
    text: str
    """A word is in upper case. An IRI, prefixed or not, is in full and has no brackets."""
    start: int
    end: int


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def tokenize(query: str) -> list[Token]:
    """Right for ordinary queries. One can be written to mislead it, so no refusal rests on it alone."""
    prefixes = dict(PREFIXES)
    tokens: list[Token] = []
    for match in _TOKEN.finditer(query):
        if not (kind := match.lastgroup):
            continue
        text = match[kind]
        if kind == "word":
            text = text.upper()
        elif kind == "iri":
            text = text[1:-1]
            if tokens and tokens[-1].kind == "prefix":
                prefixes[tokens[-1].text] = text
        elif kind == "prefixed":
            prefix, _, local = text.partition(":")
            if tokens and tokens[-1].text == "PREFIX":
                kind, text = "prefix", prefix
            elif prefix in prefixes:
                kind, text = "iri", prefixes[prefix] + local.replace("\\", "")
        tokens.append(Token(kind, text, *match.span()))
    return tokens


def rewrite(query: str, edits: Iterable[Edit]) -> str:
    """Makes edits given in order. Every line keeps its number."""
    parts, done = [], 0
    for start, end, text in edits:
        parts += [query[done:start], text, "\n" * query.count("\n", start, end)]
        done = end
    return "".join([*parts, query[done:]])


def parse_without(keyword: str, query: str) -> None:
    """Raises SyntaxError unless the query is valid and does not use the keyword.

    Oxigraph's parser is the judge. The word is misspelt the same way wherever it occurs, which
    harms no string, IRI, variable, prefix or comment, and breaks the keyword. Oxigraph only parses
    in order to run, so the query meets an empty store: it must hold no SERVICE that could still be called.
    """
    head, tail = keyword[:2], keyword[3:]
    taken = set(re.findall(f"(?={head}(.){tail})", query.lower()))
    letter = next((letter for letter in "qxzjkwybcdghp" if letter not in taken), None)
    if letter is None:
        raise InputError(f"The query has too many words like {keyword!r} to be checked. Rename some.")
    misspelt = re.sub(
        f"(?<={head}){keyword[2]}(?={tail})",
        lambda match: letter.upper() if match[0].isupper() else letter,
        query,
        flags=re.IGNORECASE | re.ASCII,
    )
    with suppress(RuntimeError):  # it parsed, and then missed our functions
        Store().query(misspelt, base_iri=BASE, prefixes=PREFIXES)


def explain(error: SyntaxError, query: str, rewritten: str) -> InputError:
    """Oxigraph's list of what it expected runs to hundreds of characters: keep the place and the causes."""
    tokens = tokenize(query)
    form = next((t.text for t in tokens if t.kind == "word" and t.text not in ("PREFIX", "BASE")), "")
    if form in _UPDATES:
        return InputError(NO_UPDATES)
    place = re.match(r"error at (\d+):(\d+): (.*)", error.msg, re.DOTALL)
    if not place:
        return InputError(f"The query is not valid SPARQL: {error.msg}")
    number, column = int(place[1]), int(place[2])
    line = query.split("\n")[number - 1]
    where = f"line {number}"
    if line == rewritten.split("\n")[number - 1]:
        where += f", column {column}"
        line = line[max(0, column - 60) :]
    causes = re.findall(r"(?:^expected (?:one of )?|, )([A-Z]\w*(?: [\w*]+){2,})", place[3])
    if undeclared := [t.text.partition(":")[0] for t in tokens if t.kind == "prefixed"]:
        causes = [f"Declare the prefix {undeclared[0]}: with PREFIX"]
    causes = [cause for cause in causes if cause != "Prefix not found"]
    return InputError(
        ". ".join([f"The query is not valid SPARQL at {where}: {line[:100].strip()!r}", *causes])
    )


def named_node(iri: str) -> NamedNode:
    try:
        return NamedNode(iri)
    except ValueError as error:
        raise InputError(f"{iri!r} is not an absolute IRI: {error}.") from None
