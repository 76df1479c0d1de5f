# Each target makes the environment first, if it is missing or out of date.
PYTHON ?= python3
BIN := .venv/bin

# Fails, with the reason, in a Python for which torch has no wheel.
CHECK_PYTHON := -c 'import platform, sys; \
	is_intel_mac = (sys.platform, platform.machine()) == ("darwin", "x86_64"); \
	sys.exit("torch has no build for an Intel Mac." if is_intel_mac else \
		None if (3, 10) <= sys.version_info[:2] <= (3, 14) else \
		"pgn needs Python 3.10 to 3.14: name one, as in make run PYTHON=python3.12")'

.PHONY: run test lint bench install browser
# An environment that a wrong Python made is made again.
ifneq ($(shell $(BIN)/python $(CHECK_PYTHON) 2>/dev/null && echo usable),usable)
.PHONY: .venv/pyvenv.cfg
endif

run: .venv/run.stamp
	$(BIN)/pgn serve --open

# One thread for each worker, or they would fight over the cores.
test: browser
	npm test
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses=2 --dist=loadfile

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	npm run lint

bench: browser
	$(BIN)/pgn bench
	$(BIN)/python -m benchmarks.run
	$(BIN)/python -m benchmarks.hosting

install: .venv/dev.stamp node_modules/.package-lock.json

browser: .venv/dev.stamp
	@command -v chromium || command -v chromium-browser || command -v google-chrome \
		|| $(BIN)/playwright install chromium \
		|| echo "Chromium could not be installed, so the browser tests will be skipped."

node_modules/.package-lock.json: package-lock.json
	npm ci

.venv/pyvenv.cfg:
	@$(PYTHON) $(CHECK_PYTHON)
	$(PYTHON) -m venv --clear .venv

.venv/run.stamp: pyproject.toml constraints.txt .venv/pyvenv.cfg
	$(BIN)/python -m pip install -c constraints.txt -e .
	touch $@

.venv/dev.stamp: pyproject.toml constraints.txt .venv/pyvenv.cfg
	$(BIN)/python -m pip install -c constraints.txt -e ".[dev]"
	touch $@ .venv/run.stamp
