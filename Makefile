PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
export PYO3_PYTHON := $(abspath $(BIN)/python)

.PHONY: demo install test bench lint format

demo: install
	$(BIN)/treefind detect fixtures/contacts.edgelist

install: $(VENV)/installed
	VIRTUAL_ENV=$(abspath $(VENV)) $(BIN)/maturin develop --release --skip-install --quiet

test: install
	cargo test --locked --quiet --package treefind-core
	$(BIN)/pytest --quiet

bench: install $(VENV)/graspologic/installed
	@$(BIN)/python benchmarks/speed/ratios.py $(ROWS)

lint: $(VENV)/installed
	cargo fmt --all --check
	cargo clippy --locked --quiet --workspace --all-targets -- --deny warnings
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

format: $(VENV)/installed
	cargo fmt --all
	$(BIN)/ruff check --fix-only --quiet
	$(BIN)/ruff format --quiet

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@

# The other peers come with `dev`. This one needs NumPy 1, so it gets an environment of its own.
$(VENV)/graspologic/installed:
	$(PYTHON) -m venv $(VENV)/graspologic
	$(VENV)/graspologic/bin/pip install --quiet "graspologic>=3.4"
	touch $@
