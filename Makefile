PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python
PYTEST := OMP_NUM_THREADS=1 $(BIN)/pytest -q --numprocesses $(if $(KBBUILDER_TEST_SERVER),0,2) --dist loadfile

# The tests start many interpreters, and each would compile spaCy and torch again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-slow lint install constraints

demo: .venv/installed-without-extras
	$(BIN)/kbbuilder build examples
	$(BIN)/python scripts/demo.py

test: install
	$(PYTEST) -m "not slow"

test-slow: install
	$(PYTEST) -m slow

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: .venv/installed

.venv/installed: .venv/installed-without-extras
	$(INSTALL) --constraint constraints.txt --editable '.[dev]'
	$(INSTALL) --no-deps --target .venv/llama-index --group llama-index
	touch $@

# PyArrow would be a fifth of this, and the demo has no use for it.
.venv/installed-without-extras: pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --no-cache-dir --constraint constraints.txt uv
	echo pyarrow | $(INSTALL) --constraint constraints.txt --excludes - --editable .
	touch $@

# Pins whatever is installed, after an upgrade.
constraints:
	$(BIN)/uv pip freeze --python $(BIN)/python --exclude-editable | grep -Ev '^(pip|nvidia-|cuda-|triton)' > constraints.txt
