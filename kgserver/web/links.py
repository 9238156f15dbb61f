"""The addresses of pages. A view's whole state is in its query string."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from starlette.datastructures import QueryParams


def link(path: str, /, **parameters: Any) -> str:
    """Empty parameters are left out, and a list is repeated."""
    query = urlencode({name: value for name, value in parameters.items() if value}, doseq=True)
    return f"{path}?{query}" if query else path


@dataclass(frozen=True)
class Here:
    """The present view, from which links differ by a parameter or two."""

    path: str
    parameters: QueryParams

    def but(self, **changes: Any) -> str:
        kept = {name: self.parameters.getlist(name) for name in self.parameters}
        return link(self.path, **kept | changes)

    def toggled(self, name: str, value: str, /, **changes: Any) -> str:
        """With this value of a repeated parameter if it is absent, and else without."""
        values = self.parameters.getlist(name)
        values = [each for each in values if each != value] if value in values else [*values, value]
        return self.but(**{name: values} | changes)
