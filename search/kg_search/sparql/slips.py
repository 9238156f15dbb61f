"""What is wrong with a query that does not parse, or that finds nothing."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import pairwise

from pyoxigraph import NamedNode, Store

from kg_indexing.iris import DOCUMENT, document_iri
from kg_ontologies.errors import InputError
from kg_ontologies.namespaces import PREFIXES
from kg_search.sparql.patterns import USAGE
from kg_search.sparql.syntax import BASE, Token, tokenize

NO_UPDATES = (
    "SPARQL Update is not offered. Write your own graphs with `kgserver graph add` or on /store?graph=IRI, "
    "and documents with `kgserver add` or POST /api/documents."
)
MOST_TERMS = 20

_UPDATES = {"INSERT", "DELETE", "LOAD", "CLEAR", "CREATE", "DROP", "COPY", "MOVE", "ADD", "WITH"}
_GAP = " " * 32
_REMEDIES = {
    "The SELECT contains a variable that is unbound": "List it in GROUP BY, or aggregate it",
    "AND": "Write &&",
    "OR": "Write ||",
    "==": "Write =",
}


def explain(error: SyntaxError, query: str) -> InputError:
    """Oxigraph's list of what it expected runs to hundreds of characters: keep the place and the causes."""
    tokens = tokenize(query)
    if (
        next((t.text for t in tokens if t.kind == "word" and t.text not in ("PREFIX", "BASE")), "")
        in _UPDATES
    ):
        return InputError(NO_UPDATES)
    before, start, end, message = _locate(query, tokens)
    causes = re.findall(r"(?:expected (?:one of )?|, )([A-Z]\w*(?: [\w*]+){2,})", f"{error.msg}\n{message}")
    causes = [cause for cause in dict.fromkeys(causes) if cause != "Prefix not found"]
    word, line = query[start:end], query.count("\n", 0, start) + 1
    column = start - query.rfind("\n", 0, start)
    where = (
        f" at line {line}, column {column}, near {word[:60]!r}" if word else f" at its end, in line {line}"
    )
    if any("SELECT" in cause for cause in causes):  # these are only noticed once all is read
        where = ""
    elif undeclared := [t.text.partition(":")[0] for t in before if t.kind == "prefixed"]:
        causes = [f"Declare the prefix {undeclared[0]}: with PREFIX"]
    elif "}" in word and (rebound := _rebound(before)):
        where, causes = "", [f"BIND needs a new variable, and {rebound} is in use before it"]
    elif (marks := [t.text for t in tokens if t.kind == "mark"]).count("{") > marks.count("}"):
        causes.append("A { is never closed")
    causes += [_REMEDIES[each] for each in (*causes, word.upper()) if each in _REMEDIES]
    return InputError(". ".join([f"The query is not valid SPARQL{where}", *causes]) + ".")


def _locate(query: str, tokens: list[Token]) -> tuple[list[Token], int, int, str]:
    """The tokens that were read, the span of the word at which the parser stopped, and its message.

    Oxigraph reports how far it looked, which may be a long keyword's length past the fault. With wide gaps
    between the words, that place is still behind the faulty one. The last mark keeps the query from running.
    """
    breaks = [(a.end, b.start) for a, b in pairwise(tokens) if query[a.end : b.start][:1].isspace()]
    starts = [0, *(start for _, start in breaks), len(query)]
    words = [query[start:end] for start, end in pairwise(starts)]
    padded = "".join(word + _GAP for word in words) + "\n`"
    message = ""
    try:
        Store().query(padded, base_iri=BASE, prefixes=PREFIXES)
    except SyntaxError as error:
        message = error.msg
    place = re.match(r"error at (\d+):(\d+)", message)
    offset = len(padded)
    if place:
        offset = sum(len(line) + 1 for line in padded.split("\n")[: int(place[1]) - 1]) + int(place[2]) - 1
    at = max(n for n, start in enumerate(starts) if start + n * len(_GAP) <= offset)
    own = [t for t in tokens if at < len(words) and starts[at] <= t.start < starts[at + 1]]
    start, end = (own[0].start, own[-1].end) if own else (len(query.rstrip()),) * 2
    return [token for token in tokens if token.start < end], start, end, message


def _rebound(tokens: list[Token]) -> str | None:
    seen: set[str] = set()
    binding = False
    for before, token in pairwise(tokens):
        binding |= before.text == "BIND"
        if binding and before.text == "AS" and token.text in seen:
            return token.text
        binding &= before.text != "AS"
        seen = set() if token.text == "{" else seen | {token.text}
    return None


def absent_terms(query: str, language: str, ask: Callable[[str], bool]) -> Iterator[str]:
    """A sentence on each IRI that no triple has, and on each text with the wrong language tag."""

    def occurs(iri: str) -> bool:
        term = NamedNode(iri)
        places = f"{term} ?p ?o", f"?s {term} ?o", f"?s ?p {term}", f"GRAPH {term} {{}}"
        return ask("ASK { " + " UNION ".join(f"{{ {place} }}" for place in places) + " }")

    tokens = tokenize(query)
    terms = {
        query[token.start : token.end]: (before, token)
        for before, token, after in zip(tokens, tokens[1:], tokens[2:], strict=False)
        if token.kind in ("iri", "string")
        and before.kind != "prefix"
        and before.text not in ("^", "BASE", "SERVICE", "SILENT")
        and after.text != "("
        and token.text not in USAGE
        and (token.kind == "iri" or before.text not in USAGE)
    }
    for written, (before, token) in list(terms.items())[:MOST_TERMS]:
        with suppress(ValueError, InputError):  # a relative IRI, or a text that is none
            if token.kind == "string":
                other = f"{written}@{language}" if written == token.text else token.text
                start = f"ASK {{ ?s {NamedNode(before.text) if before.kind == 'iri' else '?p'}"
                if not ask(f"{start} {written} }}") and ask(f"{start} {other} }}"):
                    yield f"No triple has {written}. Write {other}."
            elif not occurs(token.text):
                encoded = document_iri(token.text.removeprefix(DOCUMENT))
                known = token.text.startswith(DOCUMENT) and occurs(encoded)
                yield f"No triple has {written}." + (f" Write <{encoded}>." if known else "")
