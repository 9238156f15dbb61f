"""The report: one HTML file that loads nothing and runs nothing."""

from collections.abc import Sequence
from datetime import date
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from kg_search.check.results import FLAGGED, Checked
from kg_search.check.table import by_verdict, rows
from kgserver.report.drawing import draw
from kgserver.report.marks import aligned

HELPERS = {"draw": draw, "aligned": aligned, "check_rows": rows, "by_verdict": by_verdict, "FLAGGED": FLAGGED}
"""The globals that templates/check.html needs."""


def report(results: Checked | Sequence[Checked]) -> str:
    """Of one check, or of a batch with a table in front."""
    checks = [results] if isinstance(results, Checked) else results
    return _environment().get_template("report.html").render(checks=checks, today=date.today())


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("kgserver.report"), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    environment.globals.update(HELPERS)
    return environment
