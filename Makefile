PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
PIP := $(BIN)/python -m pip install --quiet
TORCH := torch==2.13.0

.PHONY: demo test lint

demo: $(VENV)/installed
	$(BIN)/python examples/demo.py

test: $(VENV)/installed-dev
	$(BIN)/python -m pytest

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(PIP) --editable .
	touch $@

# On Linux the default build of torch brings gigabytes of CUDA, so take the CPU build:
# a copy that pip already has, or else PyTorch's own.
$(VENV)/installed-dev: $(VENV)/installed
	$(PIP) --no-deps --no-index $(TORCH) 2>/dev/null \
		|| $(PIP) --no-deps --index-url https://download.pytorch.org/whl/cpu $(TORCH)
	$(PIP) --editable '.[dev,torch]'
	touch $@
