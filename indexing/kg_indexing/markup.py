"""LaTeX, tags, entities and typography, as edits to a text. A cheap test guards each pattern."""

import html
import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

Edit = tuple[int, int, str]
"""A start, an end, and what to read in their place."""

INLINE_TAGS = (
    "a|b|i|u|em|strong|sub|sup|inf|span|font|small|tt|code|italic|bold|sc|scp|underline|monospace|roman|xref"
    "|ext-link|uri|named-content|styled-content|inline-formula|tex-math|tex|formula|alternatives"
    "|math|mi|mo|mn|mrow|msub|msup|msubsup|mtext"
)
BLOCK_TAGS = "p|br|hr|div|li|ul|ol|h[1-6]|sec|title|abstract|abstracttext|list|list-item|label|table|tr|td|th"
ATTRIBUTES = r"""(?:\s+[\w:-]+\s*=\s*(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]+))*\s*/?"""
TAG = re.compile(
    rf"<(?:!--[^<>]*-->|/?(?:(?:\w+:)?(?:{INLINE_TAGS}|(?P<block>{BLOCK_TAGS}))|\w+:[\w-]+){ATTRIBUTES}>)",
    re.IGNORECASE,
)
ENTITY = re.compile(r"&(?:amp;)?(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|[a-zA-Z]\w{1,30});")
MATH = re.compile(
    r"\$(?<!\\\$)\$?(?:(?=[^$]{0,400}[\\^_=])[^$]{1,400}\$"
    r"|[^\s$\d](?:[^$]{0,60}[^\s$])?\$|[\d ][^$]{0,60}\$(?!\d))(?:\$(?!\S\S))?"
)
"""Two dollar signs enclose mathematics, unless they look like prices."""
MACRO = re.compile(
    r"""\\(?:(?:cite[a-z]*|ref|eqref|label|begin|end|href|[hv]space)\*?\{[^{}]*\}"""
    r"""|["'`^~=.](?:\{\\?[a-zA-Z]\}|\\i\b|[a-zA-Z])|[cvuHkr]\{[a-zA-Z]\}"""
    r"""|(?:rm|it|bf|em|sc|tt|sf|cal|ss|ae|oe|aa|[oOlLi])\b ?|[a-zA-Z]+|[^a-zA-Z])|\{|\}|~(?<=[\w.}$]~)"""
)
SILENT_MACRO = re.compile(
    r"\\(?:cite|ref|eqref|label|begin|end|href|[hv]space|text(?:bf|it|rm|sc|tt|sf)|[()\[\]])"
)
MACROS = {"{": "", "}": "", "~": " ", r"\\": " ", r"\-": "", r"\,": " ", r"\;": " ", r"\ ": " "}
BROKEN_WORD = re.compile(r"-(?<=[^\W\d_]-)[ \t]*\r?\n[ \t]*(?=[^\W\d_])(?!(?:and|or|und|oder)\b)")
INVISIBLE = "\x00-\x08\x0e-\x1f\x7f\xad\u200b-\u200f\u202a-\u202e\u2060-\u2064\ufe00-\ufe0f\ufeff"
TYPOGRAPHY = re.compile(
    f"[{INVISIBLE}\xa0\u2000-\u200a\u202f\u2010\u2011\u2080-\u2089\ufb00-\ufb06\uff01-\uff5e\U0001d400-\U0001d7ff]"
)
HIDDEN = re.compile(f"[{INVISIBLE}]")
DECOMPOSED = re.compile("[^\u0300-\u036f][\u0300-\u036f]{1,4}")


def markup(text: str) -> Iterator[Edit]:
    if "<" in text:
        yield from ((*tag.span(), " " if tag["block"] else "") for tag in TAG.finditer(text))
    if "&" in text:
        for entity in ENTITY.finditer(text):
            yield *entity.span(), TYPOGRAPHY.sub(_plain, html.unescape(html.unescape(entity[0])))
    if "$" in text:
        yield from ((*math.span(), _formula(math[0])) for math in MATH.finditer(text))
    if "\\" in text or "{" in text:
        yield from ((*macro.span(), _macro(macro[0])) for macro in MACRO.finditer(text))
    if "\n" in text:
        for hyphen in BROKEN_WORD.finditer(text):
            start, end = hyphen.span()
            inside_word = (
                text[max(start - 2, 0) : start].isalpha() and (text[start - 1] + text[end]).islower()
            )
            yield start, end, "" if inside_word else "-"
    if not (text.isascii() and text.isprintable()):
        yield from ((*sign.span(), _plain(sign)) for sign in TYPOGRAPHY.finditer(text))
        if not unicodedata.is_normalized("NFC", text):
            for letter in DECOMPOSED.finditer(text):
                yield *letter.span(), unicodedata.normalize("NFC", letter[0])


def _plain(sign: re.Match[str]) -> str:
    return "" if HIDDEN.match(sign[0]) else unicodedata.normalize("NFKC", sign[0]).replace("\u2010", "-")


@lru_cache(maxsize=20_000)
def _formula(source: str) -> str:
    return re.sub(r"_(?=\d)", "", MACRO.sub(lambda macro: _macro(macro[0]), source.strip("$")))


@lru_cache(maxsize=5_000)
def _macro(source: str) -> str:
    if source in MACROS:
        return MACROS[source]
    if SILENT_MACRO.match(source):
        return ""
    accent = re.fullmatch(r"\\(\W|[a-zA-Z](?=\{))\{?\\?([a-zA-Z])\}?", source)
    symbols, accents = _tables()
    if accent:
        return unicodedata.normalize("NFC", accent[2] + accents.get(accent[1], ""))
    name = source[1:].strip()
    spec = symbols.get_macro_spec(name)
    if spec and isinstance(spec.simplify_repl, str) and (name == "%" or "%" not in spec.simplify_repl):
        return spec.simplify_repl
    return "" if name.isalpha() else name


@cache
def _tables() -> tuple[Any, dict[str, str]]:
    """pylatexenc's symbols and accents. Its parser is not used: it takes a bare % for a comment."""
    from pylatexenc import latex2text
    from pylatexenc.latex2text._defaultspecs import unicode_accents_list

    return latex2text.get_default_latex_context_db(), dict(unicode_accents_list)
