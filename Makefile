PYTHON ?= python3
BIN := .venv/bin
BENCHMARKS := solvers reading ratings text browser load

.PHONY: run test lint bench

run: .venv/.app
	$(BIN)/python -m svdlab $(ARGS)

test: .venv/.dev
	$(BIN)/python -m pytest $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.dev
	@echo "| work | result | target |"; echo "| --- | --- | --- |"
	@for name in $(BENCHMARKS); do $(BIN)/python -m benchmarks.$$name || exit 1; done

.venv/.app: requirements.txt pyproject.toml
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "SVD Lab needs Python 3.11 or later: set PYTHON.")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.dev: .venv/.app
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@
