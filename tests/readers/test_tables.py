import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg_indexing.identity import mint_id, same_work
from kg_indexing.spreadsheets import to_csv
from kg_ontologies.errors import InputError, TooLargeError
from readers.exports import EXPORTS, read, xlsx

HEADER = ["ID", "Title", "Authors", "Date", "Abstract", "Track"]
ROWS = [
    ["1", 'The "café" effect', "Müller, J.; García, M.", "2021-05-31", "It’s warm; very, very warm.", "A"],
    ["2", "Second", "Ann Lee", "1999-01-02", "Two\nlines.", "B"],
]


def saved(rows, delimiter=",", encoding="utf-8"):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue().encode(encoding)


@pytest.mark.parametrize("pasted", ["TY  - JOUR", "PMID- 1", "PT J\nAU Sample, A"])
def test_a_citation_pasted_into_a_cell_is_text(pasted):
    (record,) = read(saved([["Title", "Abstract"], ["First", f"See\n{pasted}"]]), "papers.csv")
    assert (record.title, record.abstract[:6]) == ("First", f"See {pasted[:2]}")


def test_a_table_of_submissions():
    first, second = read(saved([HEADER, *ROWS]))
    assert first.model_dump(exclude_unset=True) == {
        "title": 'The "café" effect',
        "abstract": "It’s warm; very, very warm.",
        "authors": [{"name": "Müller, J."}, {"name": "García, M."}],
        "year": 2021,
        "source_id": "1",
        "Track": "A",
    }
    assert second.abstract == "Two lines."


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_the_same_table_saved_another_way(delimiter, encoding):
    rows = [
        ["Title list, spring"],
        [],
        [name.upper() for name in HEADER[:5]] + HEADER[5:],
        [""] * 6,
        ROWS[0],
        [],
        ROWS[1],
    ]
    assert read(saved(rows, delimiter, encoding)) == read(saved([HEADER, *ROWS]))


def test_the_same_table_as_a_workbook():
    assert read(xlsx([["Spring"], HEADER, [1, *ROWS[0][1:]], [], ROWS[1]])) == read(saved([HEADER, *ROWS]))


@pytest.mark.parametrize("date", ["31/05/2021", "5/31/21", "31-May-21", "May 31, 2021", "20210531", "44347"])
def test_date_spellings(date):
    assert read(saved([HEADER, [*ROWS[0][:3], date, *ROWS[0][4:]]])) == read(saved([HEADER, ROWS[0]]))


def test_an_ambiguous_date_is_kept_and_named():
    readings = []
    (record,) = read("Abstract,Date\nOne,01-02-03\n", on_file=readings.append)
    assert (record.year, record.date) == (None, "01-02-03")
    assert "'01-02-03' on line 2" in readings[0].warnings[0]


def test_the_first_accent_may_come_late():
    rows = [["Title", "Year"], *[["Plain text " * 20, "2020"]] * 1000, ["Café in Zürich", "2020"]]
    assert read(saved(rows, encoding="cp1252"))[-1].title == "Café in Zürich"


def test_web_of_science_in_utf16_and_scopus_with_commas():
    assert read(EXPORTS["wos-tab"].decode().encode("utf-16")) == read(EXPORTS["wos-tab"])
    assert read(EXPORTS["scopus"].replace(b'; Wu B."', b', Wu B."')) == read(EXPORTS["scopus"])


def test_broken_rows_cost_only_themselves():
    one, unclosed, two, shifted, three = read(
        'Title,Year\nOne,2001\n"Open,2002\nTwo,2003\nA, B,2004\n"Three",2005\n'
    )
    assert [record.year for record in (one, two, three)] == [2001, 2003, 2005]
    assert (unclosed.position, shifted.position) == (3, 5)
    assert "quote is not closed" in unclosed.reason
    assert "3 cells" in shifted.reason


def test_quotes_in_tab_separated_text_are_text():
    assert read('Title\tYear\n"Big" data\t2001\n')[0].title == '"Big" data'


def test_columns_can_be_mapped():
    table = "Name,Body,Title\nOne,Snow.,Dr\n"
    (record,) = read(table, columns={"title": "name", "abstract": "Body"})
    assert (record.title, record.abstract, record.source_Title) == ("One", "Snow.", "Dr")
    with pytest.raises(InputError, match=r"no column 'Txet'.*Name, Body"):
        read(table, "a.csv", columns={"abstract": "Txet"})
    with pytest.raises(InputError, match=r"\(Name, Body\); use --map"):
        read("Name;Body\nOne;Snow.\n", "a.csv")


def test_row_numbers_identify_nothing():
    (a,), (b,), (moved,) = (read(f"id,title\n{row}\n") for row in ("1,Snow", "1,Ice", "2,Snow"))
    assert a.id is None
    assert (same_work(a, b), mint_id(a) == mint_id(b), same_work(a, moved)) == (False, False, True)


def test_a_far_cell_is_refused_before_it_takes_memory():
    with pytest.raises(TooLargeError, match="1,048,576 rows"):
        read(xlsx([HEADER], '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'))


@given(st.text('=+-@ \t\r\n;,"a1', max_size=8))
def test_exported_cells_cannot_carry_a_formula(text):
    header, row = csv.reader(io.StringIO(to_csv([text], [[text, -1.5]]), newline=""))
    assert header[0] == row[0] in (text, f"'{text}")
    assert not row[0].lstrip().startswith(("=", "+", "-", "@"))
    assert row[1] == "-1.5"
