"""The check over HTTP and on the command line, and its report."""

import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html

from kg_indexing.records import Record
from kg_search.check.results import Checked
from kg_search.check.table import rows
from kg_search.idea_evidence import Edge, Node, Perimeters
from kgserver import Collection
from kgserver.report.drawing import MOST_CONCEPTS, draw
from kgserver.report.page import report
from support import SAMPLE_RECORDS, run

COPY, REWORDING, SAME_IDEA = (SAMPLE_RECORDS[f"sample-{number}"] for number in (57, 58, 60))
MATCH = {"id", "title", "verdict", "reuse", "similarity", "perimeter", "zones", "passages", "shared_authors"}


def test_check_and_compare_need_no_token(server):
    reply = server.reader.post("/api/check", json=COPY | {"limit": 2})
    assert reply.headers["cache-control"] == "no-store"
    verdict, matches = reply.json()["verdict"], reply.json()["matches"]
    assert (verdict, len(matches), matches[0]["id"]) == ("copied", 2, "sample-03")
    assert matches[0].keys() >= MATCH
    assert matches[0]["zones"].keys() == {"context", "contribution", "application_domain"}
    match = server.reader.post("/api/compare", json={"a": REWORDING, "b": SAMPLE_RECORDS["sample-11"]}).json()
    assert (match["id"], match["verdict"]) == ("sample-11", "reworded")


def test_options_over_http(server):
    checked = server.reader.post("/api/check?limit=1", json=COPY | {"exclude": {"ids": ["sample-03"]}}).json()
    assert (checked["verdict"], len(checked["matches"])) == ("clear", 1)
    match = server.reader.post("/api/check", json=SAME_IDEA | {"zone_weights": [1, 0, 0]}).json()["matches"][
        0
    ]
    assert match["similarity"] == pytest.approx(match["zones"]["context"], abs=1e-5)


@pytest.mark.parametrize(
    "body", [{}, COPY | {"limit": 0}, COPY | {"exclude": {"id": "x"}}, COPY | {"exclude": {"after": 10**30}}]
)
def test_bad_bodies_are_refused(server, body):
    reply = server.reader.post("/api/check", json=body)
    assert reply.status_code in (400, 422)
    assert reply.headers["content-type"] == "application/problem+json"


def test_a_batch_as_csv_is_inert_and_gravest_first(server):
    records = [{"title": "=1+1"}, SAME_IDEA, COPY]
    reply = server.reader.post("/api/check/batch?format=csv", json={"records": records})
    rows = [(row["submission"], row["verdict"]) for row in csv.DictReader(io.StringIO(reply.text))]
    assert rows == [("sample-57", "copied"), ("sample-60", "same_idea"), ("#1", "inconclusive")]
    assert '"\'=1+1"' in reply.text
    assert server.reader.post("/api/check/batch", json={"records": []}).json() == []


def test_duplicates_need_the_token(server):
    assert server.reader.get("/api/duplicates").status_code == 401
    assert "sample-58" in server.writer.get("/api/duplicates?format=html").text


def test_a_served_folder_gives_the_same_results(server, sample):
    with Collection(server.folder) as remote:
        ours, theirs = (each.check(REWORDING).matches[0] for each in (remote, sample))
        assert (ours.passages, ours.reuse, ours.perimeters) == (
            theirs.passages,
            theirs.reuse,
            theirs.perimeters,
        )
        assert remote.check_batch([COPY, "Too short."])[0].verdict == "copied"


def test_the_command_exits_with_the_gravest_verdict(server, tmp_path):
    batch, page = tmp_path / "batch.jsonl", tmp_path / "report.html"
    batch.write_text("\n".join(map(json.dumps, [SAME_IDEA, REWORDING])))
    done = run(server.folder, "check", batch, "--csv", "--report", page)
    assert (done.returncode, [row["verdict"] for row in csv.DictReader(io.StringIO(done.stdout))]) == (
        5,
        ["reworded", "same_idea"],
    )
    assert len(html.fromstring(page.read_bytes()).findall(".//article")) == 2

    done = run(server.folder, "check", COPY["abstract"], "--exclude-id", "sample-57")
    assert (done.returncode, done.stdout.splitlines()[0]) == (6, "Verdict: copied")
    assert "Beside sample-03" in done.stdout
    done = run(server.folder, "check", "Too short.", "--against", COPY["abstract"], "--json")
    assert (done.returncode, json.loads(done.stdout)["verdict"]) == (3, "inconclusive")
    assert run(server.folder, "check", tmp_path / "missing.ris").returncode == 1
    assert run(server.folder, "check").returncode == 2


def test_the_report_shows_both_texts_whole_and_loads_nothing(sample):
    text = f"<script>alert(1)</script> & co. {REWORDING['abstract']}"
    page = html.fromstring(report(sample.check(REWORDING | {"title": "<img src=x>", "abstract": text})))
    assert not page.xpath("//script | //img | //link | //*[@src or @href]")
    numbers = [[mark.text for mark in side.iter("sup")] for side in page.find_class("text")]
    assert numbers[0] == numbers[1] == list("12345")
    for number in list(page.iter("sup")):
        number.drop_tree()
    assert [side.text_content() for side in page.find_class("text")] == [
        text,
        SAMPLE_RECORDS["sample-11"]["abstract"],
    ]
    assert page.xpath("//table[@class='zones']/tr/th/text()") == [
        "Context",
        "Contribution",
        "Application domain",
    ]


def test_the_drawing_tells_stated_from_implied(sample):
    ours, theirs = Record(title="A conditional random field"), Record(title="Sequence labelling or an LSTM")
    match = sample.compare(ours, theirs)
    page = html.fromstring(report(Checked.of(ours, match)))
    drawn = {g.findtext("text"): g.get("class").split()[0] for g in page.find(".//svg").iter("g")}
    assert drawn == {node.label: node.ours or "absent" for node in match.perimeters.nodes}
    assert set(drawn.values()) == {"stated", "implied", "absent"}


@given(
    st.integers(1, 70),
    st.lists(st.tuples(st.integers(0, 69), st.integers(0, 69), st.booleans()), max_size=150),
)
def test_any_perimeters_are_drawn_without_overlap(size, links):
    nodes = [
        Node(str(n), "long label " * (n % 9), None, "stated" if n % 3 else "implied", None)
        for n in range(size)
    ]
    edges = [Edge(str(a), str(b), "uses" if other else None) for a, b, other in links if b < a < size]
    drawing = draw(Perimeters(nodes, edges))
    assert len({point.y for point in drawing.points}) == min(size, MOST_CONCEPTS) == size - drawing.left_out
    assert all(point.x < drawing.width and point.y < drawing.height for point in drawing.points)


def test_a_table_with_its_own_headings_is_checked(server, tmp_path):
    stored, path = SAMPLE_RECORDS["sample-02"], tmp_path / "made-up.csv"
    names = "; ".join(author["name"] for author in stored["authors"])
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(
            [("Title", "Pitch", "Authors"), (stored["title"], stored["abstract"], names)]
        )
    (sent,) = server.reader.post("/api/check/upload?map=abstract=Pitch", content=path.read_bytes()).json()
    printed = json.loads(run(server.folder, "check", path, "--map", "abstract=Pitch", "--json").stdout)
    for checked in (sent, printed):
        assert checked["verdict"] == "copied"
        assert "'sample-02' has the same title, authors and text" in checked["notes"][0]


def test_a_sheet_is_checked_alone_and_no_report_replaces_it(tmp_path):
    sheet, nowhere = tmp_path / "made-up.csv", tmp_path / "nowhere"
    lines = [("#", "Title", "Abstract"), (7, "Café", COPY["abstract"]), (8, "Again", COPY["abstract"])]
    with sheet.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([*lines, (9, "Other", REWORDING["abstract"]), (4, "A", ""), (5, "B", "")])
    before, verdicts, page = sheet.read_bytes(), tmp_path / "out/verdicts.csv", tmp_path / "report.html"
    for _ in range(2):
        done = run(nowhere, "check", sheet, "--alone", "--report", verdicts, "--report", page)
        assert done.returncode == 6
    assert "\n2 copied: 7, 8\n2 inconclusive: 4, 5\n1 clear\n" in done.stdout
    assert "Note on 2 of them: It has no abstract" in done.stdout
    assert "collection is empty" not in done.stdout + page.read_text("utf-8")
    first = next(csv.DictReader(io.StringIO(verdicts.read_text("utf-8-sig"))))
    assert (first["title"], first["source"], first["source_in"]) == ("Café", "8", "batch")
    tree = html.fromstring(page.read_bytes())
    assert tree.xpath("//table[@class='summary']/tr/td[1]/text()") == ["7", "8"]
    assert tree.xpath("//body/table[not(@class)]/tr/td[1]/text()") == ["4", "5", "9"]
    scratch, submission = tmp_path / "tmp.Xq3", tmp_path / "submission"
    scratch.write_bytes(page.read_bytes()[:200])
    submission.write_text("A made-up text")
    assert run(nowhere, "check", sheet, "--alone", "--report", scratch).returncode == 6
    assert scratch.read_text("utf-8").rstrip().endswith("</html>")
    for unfit in (sheet, submission, tmp_path / "verdicts.xlsx"):
        assert run(nowhere, "check", sheet, "--alone", "--report", unfit).returncode == 1
    assert sheet.read_bytes() == before
    assert not nowhere.exists()


def test_a_source_keeps_the_key_of_its_file(collection):
    collection.add({"abstract": COPY["abstract"], "source_id": "smith2024", "year": 2024})
    checked = collection.check(COPY)
    (row,) = rows([checked])
    assert (row["source"], row["source_key"], row["source_year"]) == (
        checked.matches[0].id,
        "smith2024",
        2024,
    )


def test_a_batch_does_not_depend_on_how_many_texts_are_kept(sample, monkeypatch):
    batch = [{**record, "id": None} for record in [*SAMPLE_RECORDS.values()][-8:]]
    whole = sample.check_batch(batch)
    monkeypatch.setattr("kg_search.check.texts.MOST_KEPT", 2)
    monkeypatch.setattr("kg_search.check.batches.MOST_KEPT", 2)
    assert sample.check_batch(batch) == whole
