"""Each flow, walked as a user would."""

import json
from pathlib import Path

from playwright.sync_api import expect

from support import SAMPLE, SAMPLE_RECORDS

PATENTS = SAMPLE_RECORDS["sample-01"]


def press(page, name, role="button"):
    page.get_by_role(role, name=name).first.click()


def follow(page, name):
    press(page, name, "link")


def downloaded(page, name):
    with page.expect_download() as download:
        follow(page, name)
    return Path(download.value.path()).read_text("utf-8")


def drop(page, zone, name, text):
    files = page.evaluate_handle(
        "([name, text]) => { const t = new DataTransfer(); t.items.add(new File([text], name)); return t }",
        [name, text],
    )
    page.get_by_text(zone).dispatch_event("drop", {"dataTransfer": files})


def test_starting_a_collection(page, audit, blank):
    page.goto(blank.url)
    expect(page.locator("h1")).to_have_text("Start your collection")
    page.get_by_label("Token").fill(blank.token)
    press(page, "Sign in")
    page.get_by_label("Drop an ontology here").set_input_files(SAMPLE / "text-mining.ttl")
    audit()
    press(page, "Add the ontology")
    follow(page, "Next: add documents")
    with page.expect_navigation():
        drop(page, "Drop your files here", "mine.jsonl", f"{json.dumps(PATENTS)}\n{{}}\n")
    tab = page.context.new_page()  # The job does not depend on the tab that started it.
    tab.goto(blank.url + "/collection")
    follow(tab, "Adding mine.jsonl")
    expect(tab.locator(".figures dd")).to_have_text(["2", "1", "0", "0", "1"])
    tab.close()
    expect(page.get_by_text("neither a title nor an abstract")).to_be_visible()
    audit()
    follow(page, "Search 1 document")
    expect(page.get_by_role("link", name=PATENTS["title"])).to_be_visible()


def test_signing_in_where_reading_needs_it(page, audit, errors, server):
    page.set_extra_http_headers({"Via": "1.1 proxy"})
    page.goto(server.url + "/check")
    page.get_by_label("Token").fill("wrong")
    press(page, "Sign in")
    expect(page.get_by_role("alert")).to_contain_text("not this server's token")
    audit()
    page.goto(server.url + "/check")
    page.get_by_label("Token").fill(server.token)
    press(page, "Sign in")
    expect(page.locator("h1")).to_have_text("Check a submission")
    errors[:] = [error for error in errors if "401" not in error]


def test_searching(page, audit, server):
    page.goto(server.url)
    page.keyboard.type("query expan")
    expect(page.get_by_role("option").first).to_contain_text("query expansion")
    audit()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.get_by_role("link", name=PATENTS["title"])).to_be_visible()

    page.get_by_role("combobox").fill("LDA")
    press(page, "Search")
    follow(page, "linear discriminant analysis (")
    expect(page.locator(".chip.concept")).to_have_text(["linear discriminant analysis"])

    page.goto(server.url + "/?q=patent+retrieval")
    expect(page.locator(".hits mark").first).to_be_visible()
    expect(page.locator(".branches ul ul").first).to_be_visible()
    page.get_by_text("Why this hit").first.click()
    expect(page.get_by_text("Its score").first).to_be_visible()
    audit()
    follow(page, "2017")
    total = server.reader.get("/api/search", params={"q": "patent retrieval year:2017"}).json()["total"]
    expect(page.locator(".hits > li")).to_have_count(total)
    assert len(downloaded(page, "Export").splitlines()) == total + 1


def test_reading_a_document_and_going_on(page, audit, server):
    page.goto(server.url + "/document?id=sample-01")
    expect(page.locator(".prose .contribution").first).to_have_text("query expansion")
    expect(page.locator(".perimeter svg")).to_contain_text("query expansion")
    expect(page.get_by_role("link", name="More like this")).to_be_visible()
    audit()
    follow(page, "query expansion")
    expect(page.get_by_role("img", name="Documents by year. 2017: 1")).to_be_visible()
    audit()
    follow(page, PATENTS["title"])
    follow(page, "Ada Sample")
    expect(page.get_by_role("img", name="Documents by year")).to_be_visible()
    follow(page, "Example Language Lab")
    expect(page.locator("h1")).to_contain_text("Example Language Lab")
    audit()


def test_checking(page, audit, server):
    page.goto(server.url + "/check")
    page.get_by_label("Abstract").fill(PATENTS["abstract"])
    audit()
    press(page, "Check the abstract")
    expect(page.locator(".check h2 .verdict")).to_have_text("Same wording")
    audit()
    assert PATENTS["title"] in downloaded(page, "Download the report")
    page.get_by_label(PATENTS["title"]).check()
    press(page, "Check again")
    expect(page.locator(".check h2 .verdict")).to_have_text("Nothing found")
    address = page.url
    press(page, "Delete it now")
    expect(page.locator("h1")).to_have_text("Check a submission")
    assert server.reader.get(address).status_code == 404

    batch = [{"title": "A copy", "abstract": PATENTS["abstract"]}, {"title": "On sourdough starters"}]
    drop(page, "Drop submissions here", "batch.json", json.dumps(batch))
    expect(page.get_by_text("1 of 2 submissions")).to_be_visible()
    follow(page, "A copy")
    expect(page.locator("mark.copied").first).to_be_visible()


def test_exploring(page, audit, errors, server):
    page.goto(server.url + "/explore")
    page.get_by_label("Start from a concept").fill("sourdough")
    press(page, "Add")
    expect(page.get_by_role("alert")).to_contain_text("No concept of text-mining is called 'sourdough'")
    assert "404" in errors.pop()
    page.get_by_label("Start from a concept").fill("query expan")
    press(page, "query expansion", "option")
    expect(page.get_by_role("link", name=PATENTS["title"])).to_be_visible()
    follow(page, "+ mitigates")
    mismatch = page.locator(".themes").get_by_role("link", name="vocabulary mismatch", exact=True)
    expect(mismatch).to_be_visible()
    audit()
    follow(page, "Hide vocabulary mismatch")
    expect(mismatch).to_have_count(0)
    page.go_back()
    expect(mismatch).to_be_visible()

    follow(page, PATENTS["title"])
    expect(page.locator(".lit", has_text="query expansion").first).to_be_visible()
    follow(page, "Ada Sample")
    expect(page.get_by_role("img", name="a theme of Ada Sample").first).to_be_visible()
    audit()
    page.locator(".diagram a", has_text="Country").click()
    expect(page.get_by_role("link", name="France")).to_be_visible()


def test_annotating_from_the_keyboard_and_the_map(page, audit, writable):
    text = {"id": "new", "title": "Query expansion for patents", "abstract": PATENTS["abstract"]}
    writable.writer.post("/api/documents", json=[text]).raise_for_status()
    page.goto(f"{writable.url}/?token={writable.token}")
    page.goto(writable.url + "/annotate?id=new")
    focused = page.locator(".suggestions > li:focus")
    expect(focused).to_contain_text("The text says")
    first, second, third, fourth = page.locator(".suggestions b").all_inner_texts()[:4]
    page.keyboard.press("a")
    expect(page.get_by_role("button", name=f"Remove {first}")).to_be_visible()
    page.keyboard.press("x")
    expect(page.get_by_role("button", name=f"Restore {second}")).to_be_visible()
    page.keyboard.press("ArrowDown")
    expect(focused.locator("b")).to_have_text(fourth)
    page.keyboard.press("ArrowUp")
    page.keyboard.press("r")
    expect(page.get_by_label("Or any other concept")).to_be_visible()
    audit()
    page.keyboard.press("1")
    expect(page.get_by_role("button", name=f"Restore {third}")).to_be_visible()
    reviews = writable.reader.get("/api/documents/new").json()["reviews"]
    assert [review["accepted"] for review in reviews] == [True, False, False, True]
    assert reviews[3]["replaces"] == reviews[2]["concept"]

    follow(page, "From the map")
    page.locator("#tile-0").focus()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    expect(page.locator("#tile-1")).to_have_attribute("aria-current", "true")
    expect(page.get_by_text("Suggestions for that place")).to_be_visible()
    expect(page.locator(".tile.near.alike").first).to_be_visible()
    audit()


def test_drilling_into_clusters(page, audit, server):
    page.goto(server.url + "/clusters")
    name = page.locator(".clusters b").first.inner_text()
    page.locator(".clusters summary").first.click()
    audit()
    page.locator(".clusters details[open] > div > .button").click()
    expect(page.locator("h1")).to_have_text(name)
    follow(page, "All clusters")
    page.get_by_role("combobox").fill("patents")
    press(page, "Cluster")
    expect(page.locator("h1")).to_have_text("Clusters of “patents”")


def test_querying(page, audit, server):
    page.goto(server.url + "/query")
    editor = page.get_by_label("Query")
    editor.fill("SELECT ?d {\n  ?d dcterms:identifier 'sample-01' .\n  ?d unknown:property 1 .\n}")
    editor.press("Control+Enter")
    expect(page.locator(".gutter .bad")).to_have_text("3")
    audit()
    editor.focus()
    page.keyboard.press("Shift+Home")  # The caret is on the line at fault.
    page.keyboard.press("Delete")
    press(page, "Run")
    expect(page.get_by_role("heading", name="1 row")).to_be_visible()
    audit()
    assert "sample-01" in downloaded(page, "CSV")
    follow(page, "urn:kgserver:document:sample-01")
    expect(page.locator("h1")).to_have_text(PATENTS["title"])


def test_trying_the_api(page, audit, server):
    page.goto(server.url + "/docs")
    operation = page.locator("details", has=page.locator("[data-route='GET /api/search']"))
    operation.locator("summary").click()
    operation.get_by_label("q", exact=True).fill("patents")
    operation.get_by_role("button", name="Send").click()
    expect(operation.locator("pre")).to_contain_text('"id": "sample-01"')
    audit()
