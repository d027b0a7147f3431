PYTHON ?= python3
BIN := .venv/bin
PYTEST := OMP_NUM_THREADS=1 $(BIN)/pytest -q --numprocesses $(if $(KBBUILDER_TEST_SERVER),0,2) --dist loadfile

# The tests start many interpreters, and each would compile spaCy and torch again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-slow lint install constraints

demo: install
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

.venv/installed: pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --constraint constraints.txt --editable '.[dev]'
	$(BIN)/uv pip install --quiet --python $(BIN)/python --no-deps --target .venv/llama-index --group llama-index
	touch $@

# Pins whatever is installed, after an upgrade.
constraints:
	$(BIN)/uv pip freeze --python $(BIN)/python --exclude-editable | grep -Ev '^(pip|nvidia-|cuda-|triton)' > constraints.txt
