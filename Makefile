PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-windows lint schemas e2e bench

.venv/ready: pyproject.toml
	$(PYTHON) -m venv --clear .venv
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@

demo: .venv/ready
	$(BIN)/claude-task demo

test: .venv/ready
	$(BIN)/python -m pytest -q -n auto

# Needs Debian 12, root and micromamba.
test-windows: .venv/ready
	tests/windows/wine.sh -q -rfEs -n 2 $(ARGS)

lint: .venv/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

schemas: .venv/ready
	$(BIN)/python scripts/write_schemas.py

# Needs Linux, root, npm, micromamba, tmux, iproute2, chromium and poppler-utils.
e2e: .venv/ready .tools/client/ready .tools/pwsh/ready
	tests/e2e/isolate.sh $(CURDIR)/$(BIN)/python -m pytest -q -o addopts= --timeout 600 -n 2 tests/e2e $(ARGS)

# Needs Linux, root, npm and GNU time.
bench: .venv/ready .tools/peers/ready
	unshare --net $(BIN)/python -m benchmarks.speed --peers .tools/peers $(ARGS)

.tools/client/ready:
	npm install --silent --prefix $(@D) --ignore-scripts @anthropic-ai/claude-code@2.1.361
	touch $@

.tools/pwsh/ready:
	micromamba create -y -q -p $(CURDIR)/$(@D) -c conda-forge powershell
	touch $@

.tools/older-python/ready:
	micromamba create -y -q -p $(CURDIR)/$(@D) -c conda-forge python=3.11
	touch $@

.tools/peers/ready:
	npm install --silent --prefix $(@D) --ignore-scripts ccusage@20.0.24 ccstatusline@2.2.30
	touch $@
