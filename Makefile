PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint install constraints

demo: install
	$(BIN)/kgserver demo

test: install
	$(BIN)/pytest

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

# Pin the newest versions that pyproject.toml allows.
constraints: install
	$(BIN)/pip install --quiet uv
	$(BIN)/uv pip compile --quiet --upgrade --universal --python-version 3.11 --all-extras --no-header \
		--no-annotate pyproject.toml --output-file constraints.txt

# The programs that the benchmarks run beside kgserver, in an environment of their own.
.venv-peers:
	$(PYTHON) -m venv $@
	$@/bin/pip install --quiet 'annif[omikuji]==1.5.0' bm25s oxigraph schemathesis semsimian
