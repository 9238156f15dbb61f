"""Checks as rows, for a terminal or a spreadsheet."""

from collections.abc import Iterator, Sequence

from kg_indexing.spreadsheets import to_csv
from kg_ontologies.ontology import ZONES
from kg_search.check.results import FLAGGED, Checked

HEADER = (
    *("submission", "title", "verdict", "source", "source_title", "source_in", "reuse", "reused_share"),
    *("similarity", *ZONES, "perimeter", "shared_authors", "notes"),
)


def rows(results: Sequence[Checked]) -> Iterator[dict[str, object]]:
    """A row for each source that was flagged, or else one with the nearest."""
    for checked in results:
        flagged = [match for match in checked.matches if match.verdict in FLAGGED]
        ours = dict.fromkeys(HEADER) | {
            "submission": checked.submission.name,
            "title": checked.submission.title,
            "verdict": checked.verdict,
            "notes": " ".join(checked.notes),
        }
        if not checked.matches:
            yield ours
        for match in flagged or checked.matches[:1]:
            yield (
                ours
                | vars(match.zones)
                | {
                    "verdict": match.verdict if flagged else checked.verdict,
                    "source": match.name,
                    "source_title": match.title,
                    "source_in": "batch" if match.position else "collection",
                    "reuse": match.reuse,
                    "reused_share": match.reused_share,
                    "similarity": match.similarity,
                    "perimeter": match.perimeter,
                    "shared_authors": "; ".join(match.shared_authors),
                }
            )


def as_csv(results: Sequence[Checked]) -> str:
    return to_csv(HEADER, ([*row.values()] for row in rows(results)))
