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

BASE = "urn:kgserver:query/"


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


def terms(tokens: list[Token], at: int, step: int) -> tuple[int, list[Token]]:
    """The term or list of terms on one side of a predicate, and the position of its far end."""
    near, far = ("(", ")")[::step]
    end = at + step
    if tokens[end].text != near:
        return end, [tokens[end]]
    while 0 < end < len(tokens) - 1 and tokens[end].text != far:
        end += step
    return end, tokens[at + 2 * step : end : step][::step]


def shared_subject(tokens: list[Token], at: int) -> list[Token]:
    """The subject that a `;` refers to: the statement's first term outside any FILTER or BIND."""
    subject, depth = [], 0
    for position in range(at - 1, -1, -1):
        token = tokens[position]
        if token.kind == "mark":
            depth += (token.text in ")]") - (token.text in "([")
            if depth < 0:
                return []
            if depth == 0 and token.text in ".{}":
                break
        elif depth == 0 and token.kind != "word" and tokens[position - 1].text != "FILTER":
            subject = [token]
    return subject


def values_before(query: str, tokens: list[Token], at: int, variable: str) -> str:
    """A query for the values that a variable has from what stands before a token, in the same braces.

    It keeps the dataset and any GRAPH around. A FILTER is left out, as it may test what is bound later.
    """
    form = next((t for t in tokens if t.kind == "word" and t.text not in ("PREFIX", "BASE")), tokens[0])
    dataset = ""
    groups: list[tuple[int, str, list[Edit]]] = [(tokens[at].start, "", [])]  # start, GRAPH and filters
    filters: dict[int, int] = {}  # where the FILTER that is being read at each depth starts
    for n, token in enumerate(tokens[:at]):
        sign = token.text if token.kind in ("word", "mark") else ""
        if sign == "FROM":
            dataset += query[token.start : tokens[n + 1 + (tokens[n + 1].text == "NAMED")].end] + " "
        elif sign == "FILTER":
            filters[len(groups)] = token.start
        elif sign in ("{", "("):
            opens = tokens[n - 2][:2] == ("word", "GRAPH")
            groups.append(
                (token.end, query[tokens[n - 2].start : token.start] if opens else groups[-1][1], [])
            )
        elif sign in ("}", ")") and len(groups) > 1:
            groups.pop()
            if len(groups) in filters:
                groups[-1][2].append(Edit(filters.pop(len(groups)), token.end, " {} "))
    start, graph, edits = groups[-1]
    pattern = rewrite(query[: tokens[at].start], edits)[start:]
    return f"{query[: form.start]} SELECT DISTINCT {variable} {dataset} {{ {graph} {{ {pattern}\n}} }}"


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


def named_node(iri: str) -> NamedNode:
    try:
        return NamedNode(iri)
    except ValueError as error:
        raise InputError(f"{iri!r} is not an absolute IRI: {error}.") from None
