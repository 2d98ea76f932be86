# `make run` and `make test` set up all that they need, in .venv.

PYTHON ?= python3
HOST ?= 127.0.0.1
PORT ?= 8000
TORCH ?= torch==2.13.0

BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --disable-pip-version-check
LINKS := .mypy_cache/links/wordweave

.PHONY: run test lint format dev screenshot

run: .venv/installed
	exec $(BIN)/wordweave serve --pull --host $(HOST) --port $(PORT)

test: dev
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile $(TESTS)

lint: dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	@mkdir -p $(LINKS) && ln -sf ../../../app ../../../models ../../../training $(LINKS)/
	$(BIN)/mypy

format: dev
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

screenshot: dev
	$(BIN)/python benchmarks/screenshot.py

dev: .venv/installed-dev

# torch goes first, or the open range in requirements.txt would fetch another build.
.venv/installed: pyproject.toml requirements.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Wordweave needs Python 3.11 or later: make PYTHON=python3.11 ...")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(INSTALL) '$(TORCH)'
	$(INSTALL) --editable .
	@touch $@

.venv/installed-dev: .venv/installed requirements-dev.txt
	$(INSTALL) --requirement requirements-dev.txt
	@touch $@
