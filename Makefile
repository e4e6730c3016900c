# Each target sets up .venv with the pinned versions it needs, then runs one command.
PYTHON ?= python3
PORT ?= 8000
VENV ?= .venv
BIN := $(VENV)/bin
# One thread a worker: the matrices are small, and the workers already fill the cores.
# Bytecode is kept, or each worker and kernel would compile the code again.
PYTEST := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 PYTHONDONTWRITEBYTECODE= \
	$(BIN)/python -m pytest -n auto --maxprocesses 4 --dist loadgroup --no-loadscope-reorder
# Tests that are cheap and reach far. test_committed.py runs each page whose stored run is stale.
QUICK := helpers tests/marking tests/practice tests/exercises tests/plots \
	tests/models/test_against_r.py tests/running/test_page.py tests/running/test_inline.py \
	tests/notebooks/test_cells.py tests/notebooks/test_committed.py \
	tests/teaching/test_formats.py tests/teaching/test_platforms.py

.PHONY: help serve lab build pdf notebooks check test lint pins

help: ## list the targets
	@awk -F ':.*## ' '/^[a-z]+:.*## / {printf "make %-10s %s\n", $$1, $$2}' Makefile

serve: $(VENV)/has-book ## build the website and serve it on this computer
	$(BIN)/oddsbook serve --port $(PORT)

lab: $(VENV)/has-lab ## open your own copy of the notebooks in JupyterLab
	$(BIN)/oddsbook lab

build: $(VENV)/has-book ## build the website in _build/html
	$(BIN)/oddsbook build

pdf: $(VENV)/has-book ## write the book as one PDF (needs Chromium)
	$(BIN)/oddsbook pdf

notebooks: $(VENV)/has-book ## regenerate notebooks/ from chapters/
	$(BIN)/oddsbook notebooks

check: lint ## lint, run the quick tests, and run the pages that a change touches
	$(PYTEST) $(QUICK) $(ARGS)

test: $(VENV)/has-book,lab,dev .venv-colab/ready ## run every test, nbval included
	$(PYTEST) --nbval $(ARGS)

lint: $(VENV)/has-book,lab,dev ## check style and types
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

pins: ## bring requirements.txt in line with pyproject.toml (needs uv)
	uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 --quiet \
		--no-annotate --custom-compile-command "make pins" --output-file requirements.txt $(ARGS)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(None if sys.version_info >= (3, 11) else \
		"The book needs Python 3.11 or newer. Name one, as in: make PYTHON=python3.13 serve")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/has-%: pyproject.toml requirements.txt | $(BIN)/pip
	$(BIN)/python -m pip install --disable-pip-version-check --constraint requirements.txt \
		--editable ".[$*]"
	@touch $@

# Colab's versions of the libraries, without the book.
.venv-colab/ready: tests/colab/requirements.txt
	$(PYTHON) -m venv --clear .venv-colab
	.venv-colab/bin/python -m pip install --disable-pip-version-check --requirement $<
	@touch $@
