PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: demo test quick lint benchmark conda-programs debian-programs

demo: .venv/.local
	$(BIN)/python -P examples/demo.py

# On a new machine the downloads take minutes, so they run beside each other and the linters.
test: .venv/.dev
	$(MAKE) --jobs 3 lint conda-programs debian-programs
	$(BIN)/pytest -n 3 --dist worksteal $(TESTS)

conda-programs: .venv/.dev
	$(BIN)/python -m tests.support.programs
	$(BIN)/python -m tests.support.chat_server

debian-programs: .venv/.dev
	$(BIN)/python -m tests.support.debian
	$(BIN)/python -m tests.support.browsers

quick: .venv/.dev
	$(BIN)/pytest -n 2 --dist worksteal --quick $(TESTS)

lint: .venv/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: .venv/.dev
	$(BIN)/python -m benchmarks $(DOCUMENTS) $(OPTIONS)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11+ is needed")'
	$(PYTHON) -m venv .venv

.venv/.local: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) -e '.[local]'
	@touch $@

.venv/.dev: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) -e '.[local,dev]'
	@touch $@ .venv/.local
