"""Checks as rows, for a terminal or a spreadsheet."""

from collections.abc import Iterator, Sequence

from kg_indexing.spreadsheets import to_csv
from kg_ontologies.ontology import ZONES
from kg_search.check.results import FLAGGED, VERDICTS, Checked, Verdict

HEADER = (
    *("submission", "title", "verdict", "source", "source_title", "source_in", "reuse", "reused_share"),
    *("similarity", *ZONES, "perimeter", "shared_authors", "notes", "key", "source_key", "source_year"),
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
            "key": checked.submission.key,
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
                    "source_key": match.key,
                    "source_year": match.year,
                }
            )


def by_verdict(results: Sequence[Checked]) -> dict[Verdict, list[Checked]]:
    """The verdicts that were given, the gravest first."""
    groups = {verdict: [each for each in results if each.verdict == verdict] for verdict in VERDICTS}
    return {verdict: group for verdict, group in groups.items() if group}


def as_csv(results: Sequence[Checked]) -> str:
    return to_csv(HEADER, ([*row.values()] for row in rows(results)))
