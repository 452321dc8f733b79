PYTHON ?= python3
BIN := .venv/bin
BENCHMARKS := set_up advice worth_reading filling segments alarms components exact marking \
	ratings suggestions logs text solvers sparse estimator reading sparse_app large commands growth \
	browser load

.PHONY: run test lint bench generated

run: .venv/.app
	$(BIN)/python -m svdlab $(ARGS)

# One process to a core, so BLAS threads would only compete. `ARGS=-n0` runs a single process.
test: .venv/.dev
	OPENBLAS_NUM_THREADS=1 $(BIN)/python -m pytest -n logical --maxprocesses 8 --dist worksteal $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The keywords for editors, and each catalogue's list of templates.
generated: .venv/.dev
	$(BIN)/python -m svdlab.api.stub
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
