"""A librarian's round: a sheet of suggestions, its verdicts, the export, and a new release."""

import csv
import io

import pytest

from kg_indexing.readers.files import read_path
from kg_indexing.records import Record
from kg_indexing.spreadsheets import to_csv
from kg_ontologies.errors import InputError, NotFoundError
from kg_search.suggestion.results import Verdict
from kg_search.suggestion.sheets import COLUMNS, read_sheet, sheet_rows
from kgserver import Collection
from readers.exports import xlsx
from suggest.library import EX, jargon, labels, stock, thesaurus
from support import run

NEW = f"""TY  - JOUR
ID  - 007
TI  - =Héron; "grey"
AU  - Sample, Ada
AB  - A heron in a larch: {" ".join(jargon("heron"))}
KW  - Larch
KW  - fieldwork
ER  - \n"""


@pytest.fixture
def library(tmp_path):
    (tmp_path / "new.ris").write_text(NEW, "utf-8")
    with Collection(tmp_path / "data") as collection:
        stock(collection, 20).add(tmp_path / "new.ris")
        yield collection


def filled(sheet, verdicts):
    rows = list(csv.reader(io.StringIO(sheet.removeprefix("\ufeff"))))
    for row in rows[1:]:
        row[COLUMNS.index("verdict")] = verdicts.get(row[COLUMNS.index("subject")], "")
    return rows


def saved(rows, delimiter=",", encoding="utf-8"):
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(rows)
    return text.getvalue().encode(encoding)


@pytest.mark.parametrize("save", [saved, lambda rows: saved(rows, ";", "cp1252"), xlsx])
def test_a_sheet_comes_back_however_it_was_saved(library, tmp_path, save):
    (record,) = records = library.identify(list(read_path(tmp_path / "new.ris")))
    rows = filled(
        to_csv(COLUMNS, sheet_rows(records, library.suggest_many(records))), {"heron": "Yes", "larch": "no "}
    )
    assert rows[1][:2] == ["007", '\'=Héron; "grey"']
    rows.append([*rows[1][:2], "Glacier", "", "x", *rows[1][5:]])  # a copied row, with another label
    (tmp_path / "sheet").write_bytes(save(rows))
    assert library.review_many(read_sheet(tmp_path / "sheet"), by="Ada Sample") == 1
    assert [subject.label for subject in library.subjects(record.id)] == ["glacier", "heron"]
    assert "larch" not in labels(
        *library.suggest_many(library.identify(list(read_path(tmp_path / "new.ris"))))
    )


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("heron,maybe,urn:kgserver:document:p1", "row 2: the verdict is 'maybe'"),
        ("heron,yes,", "row 2: it names no stored document"),
        (",yes,urn:kgserver:document:p1", "no subject"),
        ("heron,,urn:kgserver:document:p1", "has no verdict"),
        ("heron, grey,yes,urn:kgserver:document:p1", "more cells"),
    ],
)
def test_a_sheet_in_doubt_is_refused(tmp_path, row, message):
    (tmp_path / "sheet.csv").write_text(f"subject,verdict,document\n{row}\n")
    with pytest.raises(InputError, match=message):
        read_sheet(tmp_path / "sheet.csv")


def test_verdicts_are_stored_all_or_none(library):
    with pytest.raises(NotFoundError, match=r"Paper 2.*The nearest are: heron"):
        library.review_many([Verdict("p1", "glacier", True), Verdict("p2", "herron", True)])
    assert not library.get("p1").reviews
    assert library.identify([Record(title="Not stored")])[0].id is None


def test_exports_carry_the_subjects_as_reviewed(library, tmp_path):
    (record,) = library.identify(list(read_path(tmp_path / "new.ris")))
    library.review(record.id, accept=["heron"], reject=["larch"])
    library.export(tmp_path / "out.ris")
    *_, again = read_path(tmp_path / "out.ris")
    assert (again.title, again.source_id, again.keywords) == (record.title, "007", ["fieldwork", "heron"])
    library.export(tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 21
    assert [rows[-1][name] for name in ("source_id", "keywords", "subject_labels", "subjects")] == [
        *("007", "fieldwork", "heron", EX + "heron")
    ]


def test_a_release_tells_what_it_took_away_or_doubled(library):
    renamed = thesaurus().replace(b'"larch"', b'"tamarack"')
    loaded = library.add_ontology(renamed, "nature", filename="nature.ttl")
    assert loaded.notes[0].endswith("is gone: larch (1).") and loaded.indexed == 20
    assert "much like nature" in library.add_ontology(renamed, filename="nature-2.ttl").notes[0]
    assert library.concept("heron").iri == EX + "heron"


def test_the_round_on_the_command_line(library, tmp_path):
    library.close()
    folder, sheet = tmp_path / "data", tmp_path / "sheet.csv"
    sheet.write_bytes(
        saved(filled(run(folder, "suggest", tmp_path / "new.ris", "--csv").stdout, {"heron": "y"}))
    )
    assert run(folder, "review", "--sheet", sheet).stdout == "Documents: 1, accepted: 1, rejected: 0\n"
