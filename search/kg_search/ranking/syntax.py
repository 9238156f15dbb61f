"""The query language, on Whoosh's parser. What is not well formed is read as words."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, TypeAlias

MOST_BRACKETS = 32
MOST_CLAUSES = 200

_FIELD = r"(?<![^\s(])(?P<text>(?:title|author|venue|year|concept):|(?:author|venue)=)(?=[^\s)])"
_YEARS = (
    r"(?<=year:)(?P<open>[\[{])\s*(?:(?P<start>-?\d{1,4})|\*)?\s*[Tt][Oo]"
    r"\s*(?:(?P<end>-?\d{1,4})|\*)?\s*(?P<close>[\]}])"
)
_OPERATOR = r"\b(?:AND|OR|NOT)\b"
_SYNTAX = re.compile(f'{_FIELD}|{_OPERATOR}|"')
_WORDS_IN_A_ROW = re.compile(rf"(?:(?<!\S)(?!{_OPERATOR})[^\W\d]+(?:\s+|$)){{3}}")
_QUOTES = str.maketrans("“”„", '"""')


@dataclass(frozen=True)
class Text:
    field: str | None
    """With its sign if that is "=", which asks for the whole value."""
    text: str
    quoted: bool = False


@dataclass(frozen=True)
class Years:
    low: int | None
    high: int | None


@dataclass(frozen=True)
class Group:
    operator: Literal["AND", "OR", "NOT", ""]
    """The empty one joins what stands side by side."""
    members: tuple["Node", ...]


Node: TypeAlias = Text | Years | Group


def parse(query: str) -> Node:
    query = query.translate(_QUOTES)
    marks = len(_SYNTAX.findall(query))
    title_in_capitals = query.isupper() and '"' not in query and _WORDS_IN_A_ROW.search(query)
    if not 0 < marks <= MOST_CLAUSES or query.count("(") > MOST_BRACKETS or title_in_capitals:
        return Text(None, query)
    try:
        return _node(_parser().process(query))
    except (IndexError, AssertionError):  # Whoosh trips over some runs of operators
        return Text(None, query)


@cache
def _parser() -> Any:
    from whoosh.qparser import QueryParser, plugins, syntax

    parts = [
        plugins.PhrasePlugin(),
        plugins.RangePlugin(re.compile(_YEARS)),
        plugins.FieldsPlugin(_FIELD),
        plugins.GroupPlugin(),
        plugins.OperatorsPlugin(AndNot=None, AndMaybe=None, Require=None),
    ]
    return QueryParser(None, None, parts, group=syntax.OrderedGroup)


def _node(node: Any) -> Node:
    from whoosh.qparser import plugins, syntax

    if isinstance(node, syntax.GroupNode):
        members = tuple(map(_node, node))
        if isinstance(node, syntax.NotGroup):
            return Group("NOT", members)
        if isinstance(node, syntax.OrGroup):
            return Group("OR", members)
        return Group("AND" if isinstance(node, syntax.AndGroup) else "", members)
    if isinstance(node, syntax.RangeNode):
        low = int(node.start) + node.startexcl if node.start else None
        return Years(low, int(node.end) - node.endexcl if node.end else None)
    field, text = (getattr(node, "fieldname", None) or "").rstrip(":") or None, getattr(node, "text", "")
    if field != "year":
        return Text(field, text, isinstance(node, plugins.PhrasePlugin.PhraseNode))
    return Years(int(text), int(text)) if re.fullmatch(r"-?\d{1,4}", text) else Text(None, text)
