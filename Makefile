# The version in .python-version has every extra; 3.15 has all but ELMo.
PYTHON_CANDIDATES := python$(shell cat .python-version) python3.15
PYTHON ?= $(firstword $(foreach name,$(PYTHON_CANDIDATES),$(shell $(name) -c '' 2>/dev/null && echo $(name))) python3)
BIN := .venv/bin
INSTALLED := .venv/.installed

.PHONY: install demo test lint bench results ablation

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@

demo: install
	$(BIN)/recon-srl train data=demo --out outputs/demo --overwrite

test: install
	$(BIN)/pytest -q

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# bench, results and ablation need the corpora: see docs/data.md.
bench: install
	$(BIN)/python benchmarks/speed.py $(ARGS)

results: install
	$(BIN)/python benchmarks/quality.py roles frames $(ARGS)

ablation: install
	$(BIN)/python benchmarks/quality.py ablation $(ARGS)
