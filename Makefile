PYTHON_VERSION := $(shell cat .python-version)
PYTHON ?= python$(PYTHON_VERSION)
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --constraint constraints.txt

.PHONY: demo test lint test-cluster test-browser test-node test-wheel

demo: .venv/.product
	$(BIN)/python examples/demo.py

test: .venv/.development
	$(BIN)/pytest -q --numprocesses=auto --maxprocesses=4 --dist=loadfile --ignore=tests/cluster --ignore=tests/browser

lint: .venv/.development
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python proto/generate.py --check

test-cluster: .venv/.development
	$(BIN)/pytest -q tests/cluster

# Needs `chromium` on the PATH, or its path in $CHROMIUM.
test-browser: .venv/.development
	$(BIN)/pytest -q tests/browser

# Needs Node.js 26.
test-node: .venv/.development
	cd clients/typescript && npm ci --silent && npm test

# Needs `python3.15` on the PATH for the client alone, or another interpreter in $CLIENT_PYTHON.
test-wheel: .venv/.development
	bash .ci/try-wheel

$(BIN)/python$(PYTHON_VERSION):
	@$(PYTHON) -V 2>/dev/null | grep -qF "Python $(PYTHON_VERSION)." || { \
		echo "entails needs Python $(PYTHON_VERSION), and '$(PYTHON)' is missing or another version:" \
			"run 'uv python install $(PYTHON_VERSION)', or 'make PYTHON=/path/to/python'" >&2; exit 1; }
	$(PYTHON) -m venv --clear .venv

.venv/.product: pyproject.toml constraints.txt | $(BIN)/python$(PYTHON_VERSION)
	$(INSTALL) --editable .
	touch $@

.venv/.development: .venv/.product
	$(INSTALL) --editable '.[formats,langchain,llamaindex,mcp,ray,dev]'
	touch $@
