"""Mending what RDF does not allow, and telling the user."""

import re
from collections import defaultdict
from urllib.parse import quote

from pyoxigraph import Literal, NamedNode

from kg_ontologies.errors import InputError

SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:")


def summarise(what: str, items: list[str]) -> list[str]:
    """One note for any number of like items, or none."""
    more = f"; and {len(items) - 3:,} more" if len(items) > 3 else ""
    return [f"{what}: {'; '.join(item[:200] for item in items[:3])}{more}."] if items else []


class Repairs:
    """Makes valid terms of what a file holds, and remembers what that took."""

    def __init__(self, base: str) -> None:
        self._found: dict[str, dict[str, None]] = defaultdict(dict)
        self._nodes: dict[str, NamedNode] = {}
        self.base = base
        self.base = self.iri(base).value

    def note(self, what: str, example: str = "") -> None:
        self._found[what][example] = None

    def notes(self) -> list[str]:
        return [
            f"{what}." if "" in examples else summarise(what, list(examples))[0]
            for what, examples in self._found.items()
        ]

    def iri(self, text: str) -> NamedNode:
        if text not in self._nodes:
            try:
                self._nodes[text] = NamedNode(text)
            except ValueError:
                self._nodes[text] = self._encoded(text.strip())
                self.note("Invalid IRIs, percent-encoded", f"<{text}>")
        return self._nodes[text]

    def literal(self, text: str, tag: str) -> Literal:
        """With the tag, or as much of it as is valid."""
        mended = tag.strip().replace("_", "-").lower()
        for candidate in (mended, re.split("[^a-z]", mended)[0]):
            try:
                literal = Literal(text, language=candidate)
                break
            except ValueError:
                literal = Literal(text)
        if tag and literal.language != tag.lower():
            self.note("Invalid language tags, mended", f"{tag} is now {literal.language or 'no tag'}")
        return literal

    def _encoded(self, text: str) -> NamedNode:
        text = re.sub("%(?![0-9A-Fa-f]{2})", "%25", text if SCHEME.match(text) else self.base + text)
        start, mark, fragment = text.partition("#")
        safe = "%/:?@!$&'()*+,;="
        try:
            return NamedNode(quote(start, safe) + mark + quote(fragment, safe))
        except ValueError as error:
            raise InputError(f"<{text[:200]}> is not an IRI ({error}). Correct it.") from error
