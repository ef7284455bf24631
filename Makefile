PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
PIP := $(BIN)/python -m pip install --quiet
TORCH := torch==2.13.0
TOOLS ?= $(HOME)/.cache/lm-lsp-tools

.PHONY: demo test lint reranker test-install vsix test-editors screenshot

demo: $(VENV)/installed
	$(BIN)/python examples/demo.py

test: $(VENV)/installed-dev
	$(BIN)/python -m pytest

# The reranker's tests use the real model, and are skipped without it.
reranker: $(VENV)/installed-dev
	$(BIN)/lm-lsp download HuggingFaceTB/SmolLM2-135M

# FROM may also list sdist and git.
test-install:
	$(PYTHON) .ci/check_install.py $(or $(FROM),wheel)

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
	$(PIP) --editable '.[dev,kenlm,torch,transformers]'
	touch $@

vsix: editors/vscode/node_modules
	rm -rf editors/vscode/dist
	$(PYTHON) -m pip wheel --quiet --no-deps --wheel-dir editors/vscode/dist .
	cp LICENSE editors/vscode/
	cd editors/vscode && npm run --silent package

editors/vscode/node_modules: editors/vscode/package-lock.json
	cd editors/vscode && npm ci --silent
	touch $@

# These need Debian, with micromamba on PATH.
test-editors: $(VENV)/installed vsix $(TOOLS)/nvim-0.11 $(TOOLS)/nvim-0.12 $(TOOLS)/code-server-4.114
	for tool in chromium:chromium luacheck:lua-check pkill:procps; do \
		command -v $${tool%:*} >/dev/null || { apt-get update && apt-get install -y $${tool#*:}; } || exit; \
	done
	luacheck --quiet --config editors/nvim/.luacheckrc editors/nvim plugin
	cd editors/vscode && npm run --silent lint
	for version in 0.11 0.12; do \
		PATH="$(abspath $(BIN)):$$PATH" $(TOOLS)/nvim-$$version/bin/nvim --clean -l editors/nvim/test/e2e.lua || exit; \
	done
	cd editors/vscode && PATH="$$PATH:$(TOOLS)/code-server-4.114/bin" npm test

screenshot: $(VENV)/installed vsix $(TOOLS)/code-server-4.114
	cd editors/vscode && PATH="$(abspath $(BIN)):$$PATH:$(TOOLS)/code-server-4.114/bin" npm run screenshot

$(TOOLS)/nvim-%:
	micromamba create --yes --quiet --prefix $@ --channel conda-forge 'nvim=$*'

$(TOOLS)/code-server-%:
	micromamba create --yes --quiet --prefix $@ --channel conda-forge 'code-server=$*'
