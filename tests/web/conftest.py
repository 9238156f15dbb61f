"""A real Chromium, in which any console error fails the test."""

import shutil
from urllib.parse import quote

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from support import SAMPLE, SAMPLE_RECORDS, serving

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
NO_BROWSER = "The browser tests were skipped: there is no chromium or google-chrome on PATH."
FLAGS = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync"),
]
PATIENCE_MS = 90_000  # the first run compiles the kernels


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip(NO_BROWSER)
    expect.set_options(timeout=PATIENCE_MS)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS) as it,
    ):
        yield it


@pytest.fixture
def errors():
    """The console's. A test that expects one takes it out."""
    logged = []
    yield logged
    assert not logged


@pytest.fixture
def page(browser, errors):
    with browser.new_context() as context:
        context.set_default_timeout(PATIENCE_MS)
        context.on("console", lambda message: message.type == "error" and errors.append(message.text))
        context.on("weberror", lambda error: errors.append(str(error.error)))
        yield context.new_page()


@pytest.fixture
def audit(page):
    """Checks the page with axe-core, and for overflow. Every other time it is dark and narrow."""
    axe, audits = Axe(), []

    def check():
        expect(page.locator("[data-part], [data-waiting], main[aria-busy]")).to_have_count(0)
        phone = len(audits) % 2
        audits.append(page.url)
        page.emulate_media(color_scheme="dark" if phone else "light")
        page.set_viewport_size({"width": 375 if phone else 1280, "height": 720})
        found = axe.run(page, options={"resultTypes": ["violations"], "preload": False}).response[
            "violations"
        ]
        grave = [each for each in found if each["impact"] in ("serious", "critical")]
        assert not [(each["id"], node["html"]) for each in grave for node in each["nodes"]]
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    return check


@pytest.fixture(scope="session")
def own_server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("pages") / "collection") as live:
        yield live


@pytest.fixture
def blank(own_server):
    """A server whose collection is empty, and may be written to."""
    writer = own_server.writer
    for document in writer.get("/api/documents").json()["documents"]:
        writer.delete("/api/documents/" + quote(document["id"], safe="")).raise_for_status()
    for ontology in writer.get("/api/ontologies").json():
        writer.delete(f"/api/ontologies/{ontology['name']}").raise_for_status()
    return own_server


@pytest.fixture
def writable(blank):
    """The same with the sample's ontology and its first documents."""
    ontology = (SAMPLE / "text-mining.ttl").read_bytes()
    blank.writer.put("/api/ontologies/text-mining", content=ontology).raise_for_status()
    blank.writer.post("/api/documents", json=[*SAMPLE_RECORDS.values()][:12]).raise_for_status()
    return blank
