PYTHON ?= python3
BIN := .venv/bin
PEERS ?= .venv-peers

.PHONY: demo test lint bench install constraints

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

# Every figure in the docs: make bench DATA=FOLDER [ONLY="search indexing:arxiv"]
bench: install $(PEERS)/bin/schemathesis
	$(if $(DATA),,$(error Name the folder of evaluation data: make bench DATA=FOLDER))
	PEERS="$(PEERS)" $(BIN)/python benchmarks/run.py "$(DATA)" $(ONLY)

# The programs that run beside kgserver, in an environment of their own.
# Annif fetches NLTK's punkt_tab at its first use, unless NLTK_DATA has it.
$(PEERS)/bin/schemathesis:
	$(PYTHON) -m venv $(PEERS)
	$(PEERS)/bin/pip install --quiet 'annif[omikuji]==1.5.0' bm25s==0.3.18 oxigraph==0.5.13 schemathesis semsimian==0.3.0
