import gzip
import json
from functools import reduce

import pytest

from kg_indexing.identity import keys, merge, same_work, surname
from kg_indexing.records import Skipped
from kg_ontologies.errors import InputError
from readers.exports import ABSTRACT, DOI, EXPORTS, ORCID, PLACE, TITLE, docx, pdf, read


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("name", EXPORTS)
def test_the_content_decides_the_format(name, pack):
    (record,) = read(pack(EXPORTS[name]), "export.txt")
    assert (record.id, record.title, record.abstract, record.year) == (None, TITLE, ABSTRACT, 2021)
    assert [surname(author.name) for author in record.authors] == ["berg", "wu"]
    assert record.doi == (DOI if DOI.encode() in EXPORTS[name] else None)


@pytest.mark.parametrize("name", ["medline", "wos", "wos-tab", "pubmed", "jats", "crossref", "openalex"])
def test_affiliations_and_orcids_stay_with_their_author(name):
    berg, wu = read(EXPORTS[name])[0].authors
    assert (berg.affiliation, berg.orcid, wu.orcid) == (PLACE, ORCID, None)


@pytest.mark.parametrize("name", ["scopus", "embase"])
def test_addresses_in_tables_go_to_the_authors_they_name(name):
    assert [author.affiliation for author in read(EXPORTS[name])[0].authors] == [PLACE, "Lima, Peru"]


@pytest.mark.parametrize("name", ["medline", "wos", "wos-tab", "pubmed"])
def test_an_indexers_headings_stand_apart_from_author_keywords(name):
    (record,) = read(EXPORTS[name])
    assert (record.keywords, [heading.lower() for heading in record.headings]) == (["tundra"], ["soil"])


def test_one_paper_from_every_database_is_one_document():
    def add(kept, new):
        assert set(keys(kept)) & set(keys(new))
        assert same_work(kept, new)
        return merge(kept, new)

    record = reduce(add, (read(content)[0] for content in EXPORTS.values()))
    assert (record.doi, record.pmid, record.mesh_ids, record.authors[0].orcid) == (
        DOI,
        "101",
        ["D012987"],
        ORCID,
    )


def test_medline_named_ris():
    assert read(EXPORTS["medline"], "export.ris")[0].pmid == "101"


def test_ris_with_a_mark_stray_lines_old_tags_continuations_and_no_last_end():
    readings = []
    first, bad, last = read(
        "\ufeffTY  - JOUR\nT1  - One\nA1  - Lee, A.\nN2  - Starts here\nand goes on.\n"
        "KW  - ice\nsea ice\nER  - \n"
        "\n2.\nTY  - JOUR\nPY  - 1999\nER  - \nLink to the text\n"
        "\ufeffTY  - JOUR\nTI  - Three\nKW  - Soil/*chemistry\nModels, Biological\n",
        on_file=readings.append,
    )
    assert (first.title, first.abstract, first.keywords) == (
        "One",
        "Starts here and goes on.",
        ["ice", "sea ice"],
    )
    assert (bad.position, "neither a title" in bad.reason) == (11, True)
    assert (last.title, last.headings) == ("Three", ["Soil", "Models, Biological"])
    assert "line 15 has no ER" in readings[0].warnings[0]


def test_a_correspondence_address_is_only_its_authors():
    (record,) = read("TY - JOUR\nTI - One\nAU - Lee, A.\nAU - Wu, B.\nAD - B. Wu, Lima, Peru\nER -\n")
    assert [author.affiliation for author in record.authors] == [None, "Lima, Peru"]


def test_every_bibtex_entry_is_given_or_reported():
    items = read(
        '@string{jr = "Journal"}\n'
        '@article{a, title={One}, month=jan, journal=jr # " of Ice"}\n'
        "@article{a, title={Two}, journal=nowhere, title={Twice}}\n"
        "@web_page{, title={Three}}\n"
        "@article{b, title={Never closed,\n"
        "@book-section{title={Four}}\n"
        "%@article{c, title={Commented out}}\n"
        "@misc{d, year=2000}\n"
    )
    assert [i.position if isinstance(i, Skipped) else i.title for i in items] == [
        "One",
        "Two",
        "Three",
        5,
        "Four",
        8,
    ]
    assert [item.venue for item in items[:2]] == ["Journal of Ice", "nowhere"]


def test_latex_in_bibtex_is_read_as_text():
    (record,) = read(
        r"@misc{a, title={{\'E}t\'{e} \& \textit{Fu\ss{}} at $z_{\rm x}>6$, 5% of R&D},"
        r" author={Fran\c{c}ois Mu{\~n}oz and {Ice and Snow Group} and Dvo\v r\'ak, J.~P.}}"
    )
    assert record.title == r"Été & Fuß at $z_{\rm x}>6$, 5% of R&D"
    assert [a.name for a in record.authors] == ["François Muñoz", "Ice and Snow Group", "Dvořák, J. P."]


def test_pubmed_abstract_in_labelled_parts():
    labelled = EXPORTS["pubmed"].replace(b"<AbstractText>We", b'<AbstractText Label="METHODS">We')
    assert read(labelled)[0].abstract == f"METHODS: {ABSTRACT}"


def test_an_export_without_abstracts_is_taken_with_a_warning():
    readings = []
    (record,) = read("Title,Abstract\nOne,[No abstract available]\n", on_file=readings.append)
    assert (record.title, record.abstract) == ("One", "")
    assert "no record has an abstract" in readings[0].warnings[0]


def test_odd_dois_and_ids_are_kept():
    doi = "10.5555/(SICI)1-2(1999)3:4<5::AID-X[6]>3.0.CO;2-#"
    assert read(f"TY  - JOUR\nTI  - One\nDO  - {doi}\nER  - \n")[0].doi == doi
    assert read('{"id": "math/9901001", "title": "One"}')[0].id == "math/9901001"


def test_beir_sets_the_id_and_annif_does_not():
    beir, annif = read(
        '{"_id": "d1", "title": "One", "text": "Ice."}\n'
        '{"document_id": "1", "text": "Snow.", "metadata": {"title": "Two"},'
        ' "subjects": [{"uri": "http://example.org/snow"}, {"label": "ice"}]}\n'
    )
    assert (beir.id, beir.abstract, annif.id, annif.title) == ("d1", "Ice.", None, "Two")
    assert (annif.subjects, annif.headings) == (["http://example.org/snow"], ["ice"])


@pytest.mark.parametrize(
    "corpus",
    [
        "Snow, and ice\t<http://example.org/a> <http://example.org/b>\n",
        'text,subject_uris\n"Snow, and ice",http://example.org/a <http://example.org/b>\n',
    ],
)
def test_annif_short_text_corpora(corpus):
    (record,) = read(corpus)
    assert (record.abstract, record.subjects) == (
        "Snow, and ice",
        ["http://example.org/a", "http://example.org/b"],
    )


@pytest.mark.parametrize("first", ["", "not json\n", '{"title": "cut",\n', "[1, 2]\n"])
def test_bad_json_lines_among_good_ones(first):
    items = read(first + '{"title": "One"}\n\n{"title": \n7\n' + "[" * 5000 + '\n{"title": "Two"}', "a.jsonl")
    shift = bool(first)
    expected = [1] * shift + ["One", 3 + shift, 4 + shift, 5 + shift, "Two"]
    assert [item.position if isinstance(item, Skipped) else item.title for item in items] == expected


def test_a_json_line_that_is_not_utf8_is_reported():
    good, bad = read('{"title": "One"}\n{"title": "Café"}\n'.encode("cp1252"))
    assert (good.title, bad.position, "not in UTF-8" in bad.reason) == ("One", 2, True)


def test_ris_pasted_from_a_web_page():
    assert read("TY  - JOUR\nTI  - One\nAB\xa0\xa0– Deep\xa0snow.\nER  -\n")[0].abstract == "Deep snow."


@pytest.mark.parametrize(
    "content", [*EXPORTS.values(), '[{"id": "a", "title": "One", "type": "webpage"}]'], ids=[*EXPORTS, "bare"]
)
def test_what_was_read_comes_back_from_our_own_json(content):
    record = read(content)[0].model_copy(update={"id": "doc-1"})
    assert read(record.model_dump_json(exclude_unset=True)) == [record]


def test_a_json_array_larger_than_the_buffer_keeps_its_lines():
    records = [{"id": str(n), "abstract": "é" * 900, "type": "report"} for n in range(1500)]
    *good, bad = read(json.dumps([*records, {}], indent=1, ensure_ascii=False))
    assert [record.model_dump(exclude_unset=True) for record in good] == records
    assert (bad.position, bad.reason[:10]) == (2 + 5 * 1500, "item 1501:")


@pytest.mark.parametrize(
    ("text", "title", "abstract"),
    [
        ("On snow\n\nIt is cold.\nIt melts.", "On snow", "It is cold. It melts."),
        ("Snow is cold and it\nmelts in spring.", "", "Snow is cold and it melts in spring."),
        ("[Background] Snow, ice; rain.", "", "[Background] Snow, ice; rain."),
        ("Abstract ideas of snow differ.", "", "Abstract ideas of snow differ."),
    ],
)
def test_plain_text(text, title, abstract):
    (record,) = read(text, "note.txt")
    assert (record.title, record.abstract) == (title, abstract)


def test_a_submission_with_no_heading_gives_its_prose_and_says_so():
    readings = []
    (record,) = read(docx(("", TITLE), ("", "Bo Wu"), ("", ABSTRACT)), on_file=readings.append)
    assert (record.title, record.authors[0].name, record.abstract) == (TITLE, "Bo Wu", ABSTRACT)
    assert "no heading 'Abstract'" in readings[0].warnings[0]


@pytest.mark.parametrize("angle", [90, 180, 270])
def test_a_turned_page_is_read_in_the_same_order(angle):
    columns = "Snow keeps soil) Tj 0 -13 Td (warm in) Tj 250 13 Td (the cold) Tj 0 -13 Td (of winter."
    upright = pdf((20, "Soil under snow"), (12, "Abstract"), (10, columns))
    (turned,) = read(upright.replace(b"/Type/Page/", b"/Type/Page/Rotate %d/" % angle), "papers/snow.pdf")
    assert (turned.abstract, turned.source_id) == ("Snow keeps soil warm in the cold of winter.", "snow.pdf")


def test_a_pdf_with_no_text_or_no_abstract_says_so():
    with pytest.raises(InputError, match="no text layer"):
        read(pdf())
    assert "no abstract was found" in read(pdf((20, "Agenda for Monday"), (10, "Lunch at noon")))[0].reason
