"""The templates, and what they may call. Whatever they are given is escaped."""

from functools import cache
from importlib.metadata import version
from pathlib import Path

from jinja2 import ChoiceLoader, Environment, PackageLoader, PrefixLoader, StrictUndefined

from kg_indexing.iris import document_iri
from kgserver.report.page import HELPERS
from kgserver.web.diagrams import task_diagram
from kgserver.web.links import link
from kgserver.web.marks import highlighted, zoned
from kgserver.web.outlines import ways
from kgserver.web.plots import year_plot

STATIC = Path(__file__).parent / "static"
PAGE_SIZE = 10


@cache
def templates() -> Environment:
    report = PrefixLoader({"report": PackageLoader("kgserver.report")})
    environment = Environment(
        loader=ChoiceLoader([PackageLoader("kgserver.web"), report]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        auto_reload=False,
    )
    environment.globals.update(HELPERS, link=link, highlighted=highlighted, zoned=zoned, year_plot=year_plot)
    environment.globals.update(ways=ways, document_iri=document_iri, task_diagram=task_diagram)
    environment.globals.update(VERSION=version("kgserver"), PAGE_SIZE=PAGE_SIZE)
    environment.filters.update(number="{:,}".format, score="{:.2f}".format, counted=counted)
    return environment


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
