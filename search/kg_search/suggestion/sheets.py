"""Suggestions as a spreadsheet, and the verdicts that a person has written into it."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from kg_indexing.iris import DOCUMENT, document_id, document_iri
from kg_indexing.records import Record
from kg_ontologies.errors import InputError
from kg_search.suggestion.results import Suggestion, Suggestions, Verdict

COLUMNS = ("source_id", "title", "subject", "score", "verdict", "evidence", "concept", "document")
"""The document is given by its IRI, since a spreadsheet would take an id such as 2504.11520 for a number."""
ACCEPTED = dict.fromkeys(("yes", "y", "x", "1", "true", "accept"), True)
ACCEPTED |= dict.fromkeys(("no", "n", "0", "false", "reject"), False)
SHORT_TITLE = 40


def evidence(suggestion: Suggestion) -> str:
    """In one line. An id that we made up tells a reader nothing, so the title stands in for it."""
    parts = [f'"{text}"' for text in dict.fromkeys(span.text for span in suggestion.spans)]
    names = [
        f"[{n.title[:SHORT_TITLE].strip()}{'...' * (len(n.title) > SHORT_TITLE)}]"
        if n.title and n.id.startswith("doc-")
        else n.id
        for n in suggestion.neighbours
    ]
    if names:
        parts.append("given to " + ", ".join(names))
    return "; ".join(parts) or f'words of "{suggestion.wording}"'


def sheet_rows(records: Sequence[Record], results: Sequence[Suggestions]) -> Iterator[list[object]]:
    """One for each suggestion. A record that got none has a row too, in which a subject can be written."""
    for record, found in zip(records, results, strict=True):
        start = (record.model_extra or {}).get("source_id", record.id), record.title or record.abstract[:200]
        document = document_iri(record.id) if record.id else None
        for each in found.results:
            yield [*start, each.label, round(each.score, 3), None, evidence(each), each.iri, document]
        if not found.results:
            yield [*start, None, None, None, None, None, document]


def read_sheet(path: Path) -> list[Verdict]:
    """From CSV or xlsx, however it was saved and sorted. A row with no verdict is passed over."""
    from kg_indexing.readers.cells import read_cells

    verdicts = []
    for number, row in read_cells(path, ("document", "subject", "verdict")):
        if not (written := row["verdict"]):
            continue
        if written.lower() not in ACCEPTED:
            problem = f"the verdict is {written!r:.60}. Write yes or no, or leave it empty."
        elif not row["document"].startswith(DOCUMENT):
            problem = "it names no stored document. Add the records, and then make the sheet again."
        elif not row["subject"]:
            problem = "it has a verdict and no subject. Write the subject's label."
        else:
            id, accepted = document_id(row["document"]), ACCEPTED[written.lower()]
            verdicts.append(Verdict(id, row["subject"], accepted, row.get("concept") or None))
            continue
        raise InputError(f"{path}, row {number}: {problem} Nothing was stored.")
    if not verdicts:
        raise InputError(f"{path} has no verdict. Write yes or no in that column, and save the sheet.")
    return verdicts
