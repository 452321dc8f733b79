PYTHON ?= python3
BIN := .venv/bin
BENCHMARKS := solvers sparse sparse_app large advice components exact reading ratings suggestions \
	text browser growth load

.PHONY: run test lint bench messages

run: .venv/.app
	$(BIN)/python -m svdlab $(ARGS)

test: .venv/.dev
	$(BIN)/python -m pytest $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Adds new templates to the Japanese catalogue, and drops those no longer used.
messages: .venv/.dev
	$(BIN)/pybabel -q extract -k msg -k tr -k plural:1,2 --no-location -o .venv/svdlab.pot \
		app.py pages svdcore svdlab
	$(BIN)/pybabel -q update -i .venv/svdlab.pot -d svdlab/locale -D svdlab -w 100 \
		--no-fuzzy-matching --ignore-obsolete --ignore-pot-creation-date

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
