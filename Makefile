# Each target makes the environment first, if it is missing or out of date.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench

run: .venv/run.stamp
	$(BIN)/pgn serve --open

# One thread for each worker, or they would fight over the cores.
test: .venv/dev.stamp
	npm test
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses=2 --dist=loadfile

lint: .venv/dev.stamp node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	npm run lint

bench: .venv/dev.stamp
	$(BIN)/pgn bench
	$(BIN)/python -m benchmarks.run
	$(BIN)/python -m benchmarks.hosting

node_modules/.package-lock.json: package-lock.json
	npm ci

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/run.stamp: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install -c constraints.txt -e .
	touch $@

.venv/dev.stamp: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install -c constraints.txt -e ".[dev]"
	command -v chromium || command -v chromium-browser || command -v google-chrome \
		|| $(BIN)/playwright install chromium \
		|| echo "Chromium could not be installed, so the browser tests will be skipped."
	touch $@ .venv/run.stamp
