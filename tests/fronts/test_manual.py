"""The manual names all that the product offers, nothing that it lacks, and its links lead somewhere."""

import re
from dataclasses import fields
from pathlib import Path

import pytest
import typer.main
from fastapi.routing import iter_route_contexts

import kg_ontologies
from kgserver import Collection
from kgserver.cli.main import app
from kgserver.http.app import create_app
from kgserver.settings import Settings, flag

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])


def sections(text, level):
    """The text under each heading of this level."""
    _, *parts = re.split(rf"^{'#' * level} (.+)\n", text, flags=re.MULTILINE)
    return dict(zip(parts[::2], parts[1::2], strict=True))


def entries(text):
    """What is written as code in the first cell of each table row."""
    return {
        code for cell in re.findall(r"^\| (.+?) \|", text, re.MULTILINE) for code in cell.split("`")[1::2]
    }


REFERENCE = sections((ROOT / "docs/reference.md").read_text(), 2)


def commands(command, name="kgserver"):
    if not hasattr(command, "commands"):
        yield name, command
    for word, each in getattr(command, "commands", {}).items():
        yield from commands(each, f"{name} {word}")


def test_every_command_and_flag():
    everywhere = {"--json", *(flag(each.name) for each in fields(Settings))}
    offered = {
        name: {o for p in command.params for o in (*p.opts, *p.secondary_opts) if o[0] == "-"} - everywhere
        for name, command in commands(typer.main.get_command(app))
    }
    documented = {
        name: {entry for entry in entries(text) if entry[0] == "-"}
        for name, text in sections(REFERENCE["Commands"], 3).items()
    }
    assert documented == offered


def test_every_route_and_page(sample):
    offered = {
        f"{method} {route.path_format}"
        for route in iter_route_contexts(create_app(sample, "token").routes)
        for method in {*(route.methods or ["GET"])} - {"HEAD"}
    }
    assert entries(REFERENCE["Routes"]) == offered


def test_every_method():
    offered = {name for name in dir(Collection) if not name.startswith("_")}
    assert {entry.partition("(")[0] for entry in entries(REFERENCE["Python"])} == offered


def test_every_setting():
    assert entries(REFERENCE["Settings"]) == {each.name for each in fields(Settings)}


def test_every_term_of_the_vocabulary():
    packages = [ROOT / name for name in ("kgserver", "search", "indexing", "ontologies")]
    code = "".join(path.read_text() for package in packages for path in package.rglob("*.py"))
    used = set(re.findall(r'(?:\bkg:|\{KG\}|\bKG \+ ")([A-Za-z]+)', code))
    vocabulary = (Path(kg_ontologies.__file__).parent / "vocabulary.ttl").read_text()
    defined = set(re.findall(r"^kg:(\w+)", vocabulary, re.MULTILINE))
    documented = entries((ROOT / "docs/rdf.md").read_text())
    assert used - defined == set()
    assert {entry.removeprefix("kg:") for entry in documented if entry.startswith("kg:")} == defined


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.DOTALL | re.MULTILINE)


def anchors(page):
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def links(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        yield (page.parent / path).resolve() if path else page, anchor


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    broken = [
        f"{target}#{anchor}"
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert broken == []


def test_the_readme_leads_to_every_page():
    readme = ROOT / "README.md"
    assert {page.resolve() for page in PAGES if page != readme} - {to for to, _ in links(readme)} == set()
