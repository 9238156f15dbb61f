"""Text out of XML elements and fragments."""

import html
import re
from collections.abc import Iterator
from typing import TypeAlias

from lxml import etree

Element: TypeAlias = etree._Element

_BLOCKS = {"p", "sec", "title", "list-item", "break", "br", "AbstractText"}
_ADDRESS_PARTS = {"institution", "addr-line", "country", "city"}
_NOT_TEXT = {"label", "institution-id", "object-id", "annotation", "email", "contrib-group", "fn"}


def find(element: Element, path: str) -> list[Element]:
    """The matches of a path in any namespace."""
    return list(element.iterfind(re.sub(r"(^|/)(?=\w)", r"\1{*}", path)))


def texts(element: Element, path: str) -> list[str]:
    return [text for found in find(element, path) if (text := text_of(found))]


def first(element: Element, *paths: str) -> str:
    return next((text for path in paths for text in texts(element, path)), "")


def text_of(element: Element) -> str:
    return " ".join(("".join(_pieces(element)) if len(element) else element.text or "").split())


def _pieces(element: Element) -> Iterator[str]:
    """Inline tags add no space, so that CO<sub>2</sub> is CO2; blocks do."""
    yield element.text or ""
    for child in element:
        name = child.tag.rpartition("}")[2] if isinstance(child.tag, str) else ""
        if child.tag is etree.Entity:
            yield html.unescape(child.text)
        elif name in _BLOCKS:
            block = text_of(child)
            colon = ":" if name == "title" and not block.endswith((":", ".")) else ""
            yield "" if block.lower() == "abstract" else f" {block}{colon} "
        elif name and name not in _NOT_TEXT:
            yield from _pieces(child)
            yield ", " * (
                name in _ADDRESS_PARTS and not (child.tail or "").strip() and child is not element[-1]
            )
        yield child.tail or ""


def markup_text(markup: str) -> str:
    """The text of a JATS or HTML fragment, or the fragment as it is if it is not well formed."""
    if "<" in markup:
        try:
            unprefixed = re.sub(r"<(/?)\w+:", r"<\1", re.sub(r"\s\w+:\w+=\"[^\"]*\"", "", markup))
            return text_of(etree.fromstring(f"<p>{unprefixed}</p>"))
        except (etree.XMLSyntaxError, UnicodeError):
            return markup
    return html.unescape(markup)
