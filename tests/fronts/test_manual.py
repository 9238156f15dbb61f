import os
import re
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pytest
import typer.main

from kgserver.cli.main import app
from kgserver.settings import Settings

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def commands(command, name="kgserver"):
    below = getattr(command, "commands", {})
    return [full for word, each in below.items() for full in commands(each, f"{name} {word}")] or [name]


def test_the_reference_has_every_command_route_and_setting(server):
    documented = set(re.findall("`(.+?)`", (ROOT / "docs/reference.md").read_text()))
    routes = server.reader.get("/openapi.json").json()["paths"]
    names = {*commands(typer.main.get_command(app)), *routes, *(each.name for each in fields(Settings))}
    assert names - documented == set()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)[^)]*\)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_python_example_of_the_readme_runs(tmp_path):
    (code,) = re.findall("```python\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=os.environ, text=True)
    assert printed.startswith("A neutron star meets a black hole")
