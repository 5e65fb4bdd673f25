PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --constraint constraints.txt --editable
ASSIGNMENTS := hw1 hw2
# Only Linux can confine student code. The samples are our own, so elsewhere they run without.
UNCONFINED := $(if $(filter Linux,$(shell uname -s)),,--unconfined)

.PHONY: grade test test-slow test-pythons verify lint handout

grade: .venv/.grader
	$(BIN)/grader grade hw2 --out results/sample $(UNCONFINED)

test: .venv/.tools
	$(BIN)/pytest -q -n auto --dist loadfile -m 'not slow'

# Most of the whole commands: handouts, platforms, crashes, a browser, a cluster, installs, PyTorch.
test-slow: .venv/.torch
	$(BIN)/pytest -q -n auto --dist loadfile -m slow

# Other Pythons must give the sample class the same grades. This needs micromamba.
test-pythons: test-python-conda test-python-newest
test-python-%: grade .venv/%/.grader
	.venv/$*/bin/grader grade hw2 --out results/sample-$* $(UNCONFINED)
	diff results/sample/grades.csv results/sample-$*/grades.csv

verify: .venv/.grader
	for name in $(ASSIGNMENTS); do $(BIN)/grader verify $$name $(UNCONFINED) || exit; done

# mypy takes each assignment apart, since they share module names, and leaves out their tests.
lint: .venv/.tools
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy grader benchmarks
	for name in $(ASSIGNMENTS); do \
		$(BIN)/mypy --exclude '/(test_|mistakes|alternatives)|strategies' reference/$$name || exit; done
	$(BIN)/lint-imports --no-logo

# After a change to a statement or a docstring.
handout: .venv/.grader
	for name in $(ASSIGNMENTS); do $(BIN)/grader handout $$name --out handout --text || exit; done

.venv/.grader: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed. Try: make PYTHON=python3.11" or 0)'
	$(PYTHON) -m venv .venv
	$(INSTALL) .
	touch $@

.venv/.tools: .venv/.grader
	$(INSTALL) '.[dev]'
	touch $@

# Apart, since it is large. To avoid a CUDA build on Linux, install PyTorch's CPU build first.
.venv/.torch: .venv/.tools
	$(BIN)/pip install --quiet --constraint constraints.txt torch
	touch $@

# Conda's own NumPy and SciPy on MKL, at the pinned versions; and the newest Python, with wheels.
.venv/conda/.grader: PACKAGES := python=3.12 numpy=2.4.6 scipy=1.17.1 'libblas=*=*mkl'
.venv/newest/.grader: PACKAGES := python=3.15
.venv/conda/.grader .venv/newest/.grader: .venv/.grader
	micromamba create --quiet --yes --prefix $(CURDIR)/$(@D) --channel conda-forge pip $(PACKAGES)
	$(@D)/bin/pip install --quiet --only-binary :all: --constraint constraints.txt --editable .
	touch $@
