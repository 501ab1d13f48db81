PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint docs pin

run: .venv/.installed ## Start the service.
	$(BIN)/onnx-triage serve $(ARGS)

test: .venv/.installed-dev ## Run the tests.
	$(BIN)/pytest -q -n auto --maxprocesses 4 --dist loadfile $(ARGS)

lint: .venv/.installed-dev ## Run ruff on all code, and mypy on the source.
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

docs: .venv/.installed ## Write the catalogue of rules.
	$(BIN)/python -m scripts.write_catalogue

pin: .venv/.installed ## Pin what pyproject.toml asks for. ARGS=--upgrade takes the newest.
	$(BIN)/uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate \
		pyproject.toml -o requirements.txt $(ARGS)
	$(BIN)/uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate \
		--group dev -c requirements.txt -o requirements-dev.txt $(ARGS)

.venv/.installed: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.11")'
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -q -r requirements.txt
	$(BIN)/python -m pip install -q --no-deps -e .
	$(BIN)/python -m compileall -q bot diagnostics
	touch $@

.venv/.installed-dev: .venv/.installed requirements-dev.txt
	$(BIN)/python -m pip install -q -r requirements-dev.txt
	touch $@
