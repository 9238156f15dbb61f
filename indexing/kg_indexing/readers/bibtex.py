"""BibTeX, an entry at a time, so that a broken entry or a repeated key costs no other."""

import logging
import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from bibtexparser.entrypoint import parse_string
from bibtexparser.middlewares.names import split_multiple_persons_names
from bibtexparser.model import (
    DuplicateBlockKeyBlock,
    DuplicateFieldKeyBlock,
    Entry,
    ParsingFailedBlock,
    String,
)
from pylatexenc.latex2text import LatexNodes2Text, get_default_latex_context_db

from kg_indexing.notation import split_terms
from kg_indexing.readers.bylines import byline
from kg_indexing.readers.source import MAX_PIECE, Items, Source, too_long
from kg_indexing.records import MAX_TEXT

_OPENING = re.compile(r"\s*@\s*([\w-]+)\s*[{(]")
_NO_KEY = re.compile(r"\A(\s*@\s*(?!string|comment|preamble)[\w-]+\s*\{)(?=\s*[\w-]+\s*=)", re.I)
_DISABLED = re.compile(r"\s*%+\s*(?:@\w|[\w-]+\s*=)")  # an entry or a field that is commented out
_ACCENTED = r"""\\(?:[`'^"~=.]\s*|[bcdHkruv](?:\s+|(?=\{)))(?:\{\s*\\?\w\s*\}|\\[ij]\b ?|\w)"""
_LATEX = re.compile(rf"(\$[^$]{{1,200}}\$)|({_ACCENTED}|\\[a-zA-Z]+ ?|\\.|---?|``|''|[{{}}~])")
_KNOWN_MACROS = get_default_latex_context_db()
_PLAIN = ("title", "abstract", "volume", "publisher", "language")
_VERBATIM = ("doi", "url", "pmid", "pmcid")

logging.getLogger("bibtexparser").addHandler(logging.NullHandler())  # its failures are reported as skipped


def read_bibtex(source: Source) -> Items:
    source.format = "BibTeX"
    macros: dict[str, str] = {}
    for first, text in _pieces(source):
        for block in parse_string(_NO_KEY.sub(r"\1,", text), parse_stack=[]).blocks:
            line = first + (block.start_line or 0)
            if isinstance(block, (DuplicateBlockKeyBlock, DuplicateFieldKeyBlock)):
                block = block.ignore_error_block or block
            if isinstance(block, String):
                macros[block.key.lower()] = _value(block.value, macros)
            elif isinstance(block, Entry):
                fields = {field.key.lower(): _value(field.value, macros) for field in reversed(block.fields)}
                yield source.record(line, _found(fields) | {"source_id": block.key, "type": block.entry_type})
            elif isinstance(block, ParsingFailedBlock):
                yield source.skip(line, "the entry is not valid BibTeX; check its braces, quotes and commas")


def _pieces(source: Source) -> Iterator[tuple[int, str]]:
    lines: list[str] = []
    first, size = 1, 0
    for number, line in source.lines():
        if opening := _OPENING.match(line):
            yield first, "".join(lines)
            lines, first, size = [], number, 0
            line = f"@{opening[1].replace('-', '_')}{line[opening.end() - 1 :]}"
        lines.append("\n" if _DISABLED.match(line) else line)
        if (size := size + len(line)) > MAX_PIECE:
            raise too_long(first)
    yield first, "".join(lines)


def _value(written: str, macros: dict[str, str]) -> str:
    """The parts around each top-level "#", unwrapped or looked up. An unknown macro stands for its name."""
    parts, start, depth, quoted = [], 0, 0, False
    for mark in re.finditer(r'\\.|[{}"#]', written) if "#" in written else ():
        depth += {"{": 1, "}": -1}.get(mark[0], 0)
        quoted ^= mark[0] == '"' and depth == 0
        if mark[0] == "#" and depth == 0 and not quoted:
            parts.append(written[start : mark.start()].strip())
            start = mark.end()
    parts.append(written[start:].strip())
    text = ""
    for part in parts:
        if len(text) <= MAX_TEXT:  # macros that repeat macros could grow without end
            text += part[1:-1] if part.startswith(("{", '"')) else macros.get(part.lower(), part)
    return text


def _found(fields: dict[str, str]) -> dict[str, Any]:
    def text(*names: str) -> str:
        return _from_latex(next((fields[name] for name in names if fields.get(name)), ""))

    names = split_multiple_persons_names(" ".join(fields.get("author", "").split()))
    on_arxiv = "arxiv" in (text("archiveprefix", "eprinttype") or "arxiv").lower()
    return (
        {name: text(name) for name in _PLAIN}
        | {name: re.sub(r"[\\{}]", "", fields.get(name, "")) for name in _VERBATIM}
        | {
            "date": text("year", "date"),
            "venue": text("journal", "journaltitle", "booktitle"),
            "keywords": split_terms(" ".join(text("author_keywords", "keywords", "keyword").split())),
            "issue": text("number", "issue"),
            "pages": fields.get("pages", "").replace("--", "-"),
            "arxiv": text("arxivid", "eprint") if on_arxiv else None,
        }
        | byline(
            [_from_latex(name) for name in names if name != "others"], text("affiliations", "affiliation")
        )
    )


def _from_latex(text: str) -> str:
    """Macro by macro, since exports are not valid LaTeX: a bare % or & is text, and formulas stay."""
    return unicodedata.normalize("NFC", _LATEX.sub(lambda found: found[1] or _symbol(found[2]), text))


@lru_cache(maxsize=4096)
def _symbol(latex: str) -> str:
    name = latex.strip("\\ ")
    if latex in ("{", "}", "~"):
        return " " * (latex == "~")
    if not name.isalpha():
        return str(LatexNodes2Text().latex_to_text(latex))
    if name.startswith(("math", "emph")) or name in ("it", "bf", "em", "rm", "sc", "tt", "sl", "url", "mbox"):
        return ""
    macro = _KNOWN_MACROS.get_macro_spec(name)
    symbol = macro.simplify_repl if macro else None
    if isinstance(symbol, str) and "%" not in symbol:
        return symbol if symbol.isalpha() and len(name) <= 2 else symbol + latex[len(name) + 1 :]
    return "" if name.startswith("text") else latex[1:]
