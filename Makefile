PYTHON ?= python3
BIN := .venv/bin
DEMO := build/demo.t21

# Installing without bytecode halves the wait. Python then writes it for the modules that get used.
INSTALL := -m pip install -q --no-compile --disable-pip-version-check
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-slow browser wheel-check newest-python lower-bounds fuzz bench figures

demo: .venv/run
	@mkdir -p build
	$(BIN)/twentyone simulate dice --player 18 --dealer 17 --rounds 10M --seed 21 --out $(DEMO) --force
	$(BIN)/twentyone audit $(DEMO)
	$(BIN)/twentyone replay $(DEMO) --round 5M
	$(BIN)/twentyone stats $(DEMO) --by player_first
	$(BIN)/twentyone sweep dice --dice 1 --seed 21 --brief
	$(BIN)/twentyone sweep dice --dice 2 --seed 21 --brief
	$(BIN)/twentyone solve blackjack --dealer 16-18 --brief

test: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/pytest -q -n 2 --dist worksteal -m "not slow"

# The tests that take seconds each, as for a recompile, many processes or millions of rounds.
test-slow: .venv/dev
	$(BIN)/pytest -q -n 2 --dist worksteal -m slow

# Plays and replays at the web table. It needs Chromium and chromedriver.
browser: .venv/dev
	$(BIN)/pytest -q tests/browser

wheel-check:
	PYTHON=$(PYTHON) sh .ci/wheel-check

# It needs that Python on the PATH, or else micromamba.
newest-python:
	sh .ci/newest-python

# Every test again, with each dependency at the oldest version that pyproject.toml allows.
lower-bounds:
	$(PYTHON) -m venv --clear build/oldest
	$(PYTHON) .ci/oldest.py > build/oldest/pins.txt
	build/oldest/bin/python $(INSTALL) -c build/oldest/pins.txt -e ".[dev]"
	build/oldest/bin/pytest -q -n 2 --dist worksteal

# A long run of the log fuzzer and of the random games, with numba's bounds checks on.
fuzz: .venv/dev
	FUZZ_CASES=$${FUZZ_CASES:-3000} NUMBA_BOUNDSCHECK=1 NUMBA_CACHE_DIR=$(CURDIR)/build/checked \
		$(BIN)/pytest -q -n 2 tests/replays/test_fuzz.py tests/engine/test_random_games.py \
		tests/blackjack/test_variants.py

bench: .venv/dev build/peers/ready
	$(BIN)/python benchmarks/run.py $(ARGS)
	$(BIN)/python benchmarks/questions.py

figures: .venv/dev
	$(BIN)/python docs/figures/draw.py

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/run: pyproject.toml | $(BIN)/python
	$(BIN)/python $(INSTALL) -e .
	@touch $@

# mypy cannot follow an editable install, so it sees the checkout through links.
.venv/dev: pyproject.toml | $(BIN)/python
	$(BIN)/python $(INSTALL) -e ".[dev]"
	@mkdir -p .venv/typing/twentyone
	@for package in events engine replays cli; do \
		ln -sfn ../../../$$package .venv/typing/twentyone/$$package; done
	@touch $@ .venv/run

build/peers/ready: benchmarks/peers.txt
	$(PYTHON) -m venv build/peers
	build/peers/bin/python $(INSTALL) -r benchmarks/peers.txt
	npm install --silent --no-save --prefix build/peers @blackjacktrainer/blackjack-simulator
	@touch $@
