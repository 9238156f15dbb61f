"""Plain text as one document, and Annif's corpora: a text and its subjects on a line, or in two files."""

import re
from collections.abc import Iterable
from typing import Any

from kg_indexing.readers.papers import Line, front_matter
from kg_indexing.readers.source import Items, Source
from kg_indexing.records import MAX_TEXT
from kg_ontologies.errors import TooLargeError

ANNIF_LINE = re.compile(r"\A\s*+[^\t\n]++\t(?:<\w+:[^\s>]+>|https?://\S+)(?: +<?\w+:\S+)* *$", re.M)
_SUFFIXES = ("", "txt", "text", "md")


def is_prose(source: Source) -> bool:
    letters = sum(map(str.isalpha, source.head))
    binary = re.search("[\x00-\x02\x04-\x08\x0e-\x19]", source.head)
    return source.suffix in _SUFFIXES and not binary and letters > len("".join(source.head.split())) / 2


def read_text(source: Source, subjects: Iterable[str] = ()) -> Items:
    source.format = "plain text"
    with source.text() as stream:
        text = stream.read(MAX_TEXT + 1).strip()
    if len(text) > MAX_TEXT:
        raise TooLargeError(f"as one text it has over {MAX_TEXT:,} characters; split it, or make it a table")
    yield source.record(1, _parts(text) | _subjects(subjects) | source.named)


def _parts(text: str) -> dict[str, Any]:
    """A first line is the title only if it stands apart: the first line of wrapped prose is not."""
    text = re.sub(r"(?m)^#+ +|\ATitle:\s*", "", text)
    if re.search(r"(?im)^abstract *(?:$|[:.—])", text[:5_000]):
        lines = [Line(line.strip()) for line in text.split("\n") if line.strip()]
        if found := front_matter(lines, {}):
            return found
    first, _, rest = text.partition("\n")
    second = rest.partition("\n")[0].strip()
    apart = not second or (second[0].isupper() and len(second) > 1.5 * len(first) and first[-1:] not in ".,")
    return {"title": first, "abstract": rest} if rest and apart and len(first) <= 300 else {"abstract": text}


def _subjects(lines: Iterable[str]) -> dict[str, list[str]]:
    """Annif gives a subject as "<IRI>", a tab and a label, or as a label alone."""
    terms = [line.partition("\t")[0].strip() for line in lines]
    return {
        "subjects": [term[1:-1] for term in terms if term.startswith("<")],
        "headings": [term for term in terms if not term.startswith("<")],
    }


def read_annif(source: Source) -> Items:
    source.format = "Annif TSV"
    for number, line in source.lines():
        if line.strip():
            text, _, iris = line.partition("\t")
            yield source.record(number, {"abstract": text, "subjects": [i.strip("<>") for i in iris.split()]})
