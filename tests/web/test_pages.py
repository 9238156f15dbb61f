"""The pages as documents, with no browser."""

import codecs
import csv
import io
import json
import threading
import time
from collections import Counter
from urllib.parse import urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html

from kg_ontologies.errors import InputError, NotFoundError, UnavailableError
from kg_search.profiles.results import Year
from kgserver.web.jobs import MOST_WAITING, Job, Jobs
from kgserver.web.marks import highlighted
from kgserver.web.plots import MOST_BARS, year_plot
from support import SAMPLE_RECORDS

BROWSER = {"Accept": "text/html"}
MARKUP = '<img src=x onerror="alert(1)">'


def opened(client, address):
    """The page, once its job has ended."""
    while "data-running" in (reply := client.get(address, follow_redirects=True)).text:
        time.sleep(0.1)
    return reply


def crawl(client, *starts):
    """One page of each shape that links lead to, a shape being a path with the names of its parameters."""
    waiting, seen = list(starts), set()
    for address in waiting:
        reply = opened(client, address)
        assert reply.status_code == 200, (address, reply.text[-800:])
        if (
            not reply.headers["content-type"].startswith("text/html")
            or "content-disposition" in reply.headers
        ):
            continue
        tree = html.fromstring(reply.text)
        yield reply, tree
        for link in tree.xpath("//a/@href[starts-with(., '/')]"):
            path, query = urlsplit(link)[2:4]
            names = frozenset(pair.partition("=")[0] for pair in query.split("&"))
            if len(names) <= 2 and (path, names) not in seen:
                seen.add((path, names))
                waiting.append(link)


def test_every_link_leads_to_a_page_on_which_markup_is_text(blank):
    quoted = json.dumps(f"quasar {MARKUP}")
    ontology = f"""@prefix s: <http://www.w3.org/2004/02/skos/core#> .
        <urn:x:top> a s:Concept ; s:prefLabel {json.dumps(MARKUP)} .
        <urn:x:low> a s:Concept ; s:prefLabel {quoted} ; s:altLabel "quasar" ; s:definition {quoted} ;
            s:broader <urn:x:top> ."""
    for name in ("sky", "stars"):
        blank.writer.put(f"/api/ontologies/{name}", content=ontology).raise_for_status()
    text = f"A quasar {MARKUP} was seen behind the cluster, and its light was bent into four separate images."
    record = {"title": text, "abstract": text, "venue": MARKUP, "year": 2020, "subjects": ["urn:x:low"]}
    record["authors"] = [{"name": MARKUP, "affiliation": f"{MARKUP} Institute, France"}]
    blank.writer.post("/api/documents", json=[record | {"id": f"{n}/?#{MARKUP}"} for n in "ab"])
    report = blank.reader.post("/check", data={"abstract": text, "title": MARKUP}).headers["location"]
    paths = set()
    for reply, tree in crawl(blank.writer, "/", f"/?q=quasar {MARKUP}", report):
        paths.add(reply.url.path)
        assert "default-src 'none'" in reply.headers["content-security-policy"]
        assert not tree.xpath("//*[@onerror or @style] | //script[not(starts-with(@src, '/static/'))]")
    assert paths >= {"/document", "/document/perimeter", "/concept", "/profile", "/explore", "/annotate"}


def test_every_page_works_with_no_ontology_and_with_nothing(blank):
    assert blank.reader.get("/").headers["location"] == "/collection"
    assert len(list(crawl(blank.writer, "/"))) > 5
    blank.writer.post("/api/documents", json=[{"abstract": "Quasars shine."}, {"title": "Pulsars spin"}])
    report = blank.reader.post("/check", data={"abstract": "Quasars shine."}).headers["location"]
    assert len(list(crawl(blank.writer, "/", "/?q=quasars", report))) > 10


@pytest.mark.parametrize(
    ("page", "route"),
    [("/?q=patents", "/api/search?q=patents"), ("/concept?iri=patent", "/api/concept?iri=patent")],
)
def test_a_page_and_the_api_share_their_result(server, page, route):
    assert server.reader.get(page + "&format=json").json() == server.reader.get(route).json()


def test_a_pasted_text_gets_subjects_and_stays_text(server):
    reply = server.reader.post("/annotate/text", data={"abstract": f"Query expansion for {MARKUP} patents."})
    tree = html.fromstring(reply.text)
    assert "query expansion" in tree.xpath("//*[@class='suggestions']//b/a/text()")
    assert MARKUP in tree.xpath("string(//*[@class='prose'])")


def test_every_example_query_finds_something(server):
    examples = html.fromstring(server.reader.get("/query").text).xpath("//nav[@class='card']//a/@href")
    assert len(examples) > 5
    for address in examples:
        result = server.reader.get(address + "&format=json").json()
        assert result.get("turtle") or result["results"]["bindings"]


@pytest.mark.parametrize(
    ("address", "status", "remedy"),
    [
        ("/nowhere", 404, "no page at this address"),
        ("/document?id=nothing", 404, "Search for it"),
        ("/?q=a&offset=x", 400, "Check the address"),
        ("/check/guessed", 404, "Run it again"),
    ],
)
def test_errors_are_pages(server, address, status, remedy):
    reply = server.reader.get(address, headers=BROWSER)
    assert reply.status_code == status
    assert remedy in html.fromstring(reply.text).xpath("string(//*[@role='alert'])")


def test_the_guard_refuses_a_form_with_a_page(server):
    form = {"data": {"abstract": "Quasars shine."}}
    for headers, status, text in [
        ({"Origin": "http://other.example"}, 403, "allowed_origins"),
        ({"Origin": server.url, "X-Forwarded-For": "192.0.2.1"}, 401, "needs the token"),
    ]:
        reply = server.reader.post("/check", headers=BROWSER | headers, **form)
        tree = html.fromstring(reply.text)
        assert (reply.status_code, bool(tree.forms)) == (status, status == 401)
        assert text in tree.xpath("string(//*[@role='alert'])")
        assert server.reader.post("/check", headers=headers, **form).json()["status"] == status


def test_a_sheet_of_submissions_gets_verdicts_and_reviewers(server):
    stored = SAMPLE_RECORDS["sample-03"]
    sheet = f'Paper ID;Title;Pitch\n7;Café;"{stored["abstract"]}"\n9;Bread;To follow\n'
    sent = server.reader.post("/check", files={"files": ("a.csv", sheet)}, data={"columns": "abstract=Pitch"})
    address = sent.headers["location"]
    assert html.fromstring(opened(server.reader, address).text).xpath("//li/span/text()") == ["7", "9"]
    download = server.reader.get(address + "?format=csv").content
    assert download.startswith(codecs.BOM_UTF8)
    assert '"7","Café","copied"' in download.decode()
    names = html.fromstring(server.reader.get(address + "/reviewers?position=1").text).xpath("//li/a/text()")
    assert names and not {author["name"] for author in stored["authors"]}.intersection(names)
    assert server.reader.get(address + "/reviewers?position=3").status_code == 404


def test_clusters_of_a_size_as_a_sheet(server):
    opened(server.reader, "/clusters?max_size=4")
    sheet = server.reader.get("/clusters?max_size=4&format=csv").content.decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(sheet)))
    assert {row["id"] for row in rows} == set(SAMPLE_RECORDS)
    assert max(Counter(row["cluster"] for row in rows if row["cluster"]).values()) <= 4


def test_a_catalogue_keeps_its_subjects_through_a_new_release(blank):
    def upload(address, name, content, **fields):
        sent = blank.writer.post(address, files={"file": (name, content)}, data=fields)
        assert "Done" in opened(blank.reader, sent.headers["location"]).text

    concept = '<urn:x:q> a <{0}Concept> ; <{0}prefLabel> "quasars" .'.format(
        "http://www.w3.org/2004/02/skos/core#"
    )
    upload("/collection/ontologies", "sky.ttl", concept)
    upload("/collection/documents", "new.ris", "TY  - JOUR\nTI  - Bright things\nKW  - quasars\nER  - \n")
    upload("/collection/ontologies", "sky-2.ttl", concept, replaces="sky")
    assert [each["name"] for each in blank.reader.get("/api/ontologies").json()] == ["sky"]
    assert "1 subject" in blank.reader.get("/annotate").text
    assert "Bright things" in blank.writer.get("/collection/export?format=ris").text
    assert blank.reader.get("/collection/export?format=ris").status_code == 401


def test_the_ontology_may_be_changed_while_a_subject_is_being_replaced(writable):
    writable.writer.put("/api/ontologies/sky", content=b"term,broader\nPulsar,Star\n").raise_for_status()
    first = writable.writer.get("/annotate", params={"id": "sample-01", "ontology": "text-mining"})
    replacing = writable.writer.get(html.fromstring(first.text).xpath("//a[@data-key='r']/@href")[0])
    (other,) = html.fromstring(replacing.text).xpath("//a[contains(@href, 'ontology=sky')]/@href")
    assert writable.writer.get(other).status_code == 200


def test_a_query_with_no_rows_gets_a_hint(server):
    reply = server.reader.get("/query", params={"query": "SELECT ?d { ?d kg:title ?title }"})
    assert "kg:title" in html.fromstring(reply.text).xpath("string(//*[@class='notice'])")


def test_a_program_still_gets_a_problem_document(server):
    assert server.reader.get("/nowhere").headers["content-type"] == "application/problem+json"


@pytest.mark.parametrize(
    "address",
    ["/collection/ontologies", "/collection/ontologies/remove", "/collection/documents", "/annotate?id=x"],
)
def test_writing_needs_the_token(server, address):
    assert server.reader.post(address, data={"name": "text-mining"}).status_code == 401


def test_a_file_that_cannot_be_read_fails_its_job(server):
    sent = server.writer.post("/collection/ontologies", files={"file": ("bad.ttl", b"@prefix broken")})
    assert "This failed" in opened(server.reader, sent.headers["location"]).text


@pytest.mark.parametrize(
    ("referer", "back"),
    [
        ("/annotate?id=1", "/annotate?id=1"),
        ("//elsewhere.example/", "/"),
        ("/signin", "/"),
        ("/?token=x", "/"),
    ],
)
def test_signing_in_leads_back_to_our_own_page(server, referer, back):
    reply = server.writer.post(
        "/signin", data={"token": server.token}, headers={"Referer": server.url + referer}
    )
    server.writer.cookies.clear()
    assert reply.headers["location"] == back


def test_jobs_report_expire_and_are_bounded():
    jobs, release = Jobs("check", life=0), threading.Event()

    def work(progress):
        progress("Reading", 1, 4)
        release.wait()
        raise InputError("No good.")

    job = jobs.start(Job("First"), work)
    assert (jobs.get(job.id).stage, job.done, job.total) == ("Reading", 1, 4)
    with pytest.raises(UnavailableError):
        for _ in range(MOST_WAITING):
            jobs.start(Job("Later"), work, patience=0)
    release.set()
    job.ended.wait()
    assert job.error == "No good."
    with pytest.raises(NotFoundError):
        jobs.get(job.id)
    jobs.close()


@given(st.text(max_size=30), st.lists(st.tuples(st.integers(0, 30), st.integers(1, 9))))
def test_marks_keep_the_text_and_cover_their_spans(text, spans):
    pieces = list(highlighted(text, [(start, start + length) for start, length in spans]))
    assert "".join(piece for piece, _ in pieces) == text
    marked = [bool(mark) for piece, mark in pieces for _ in piece]
    assert marked == [any(0 <= i - start < length for start, length in spans) for i in range(len(text))]


@given(st.dictionaries(st.integers(-9999, 9999), st.integers(0, 50)))
def test_a_plot_counts_every_document_once(counts):
    bars = year_plot(Year(year, count, 0) for year, count in counts.items())
    assert len(bars) <= MOST_BARS
    assert sum(bar.documents for bar in bars) == sum(counts.values())
    assert all(
        bar.documents == sum(n for y, n in counts.items() if bar.first <= y <= bar.last) for bar in bars
    )
