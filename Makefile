# Each target sets up its own environment. It needs only Python 3.11 or later, make and git.
PYTHON ?= $(shell command -v python3.11 || command -v python3)
VENV ?= .venv
BIN := $(abspath $(VENV))/bin
# `lab` keeps your own PATH, from which it learns how you would type `course`.
demo test test-full lint benchmark: export PATH := $(BIN):$(PATH)
# One linear-algebra thread a process: the tests and the grader already use every core.
ONE_THREAD := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1

.PHONY: demo lab test test-full lint benchmark

demo: $(VENV)/.has-base
	"$(BIN)/course" demo

lab: $(VENV)/.has-base
	"$(BIN)/course" lab

test: $(VENV)/.has-test
	$(ONE_THREAD) "$(BIN)/pytest" -n auto

test-full: $(VENV)/.has-dev
	$(ONE_THREAD) "$(BIN)/pytest" -n auto -m ""

lint: $(VENV)/.has-dev
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"
	"$(BIN)/lint-imports" --no-cache

benchmark: $(VENV)/.has-dev
	"$(BIN)/python" -m benchmarks $(ARGS)

# uv installs many times as fast as pip, but knows nothing of a mirror that pip is set to use.
# Confined code cannot save what it compiles, so the tests have everything compiled first.
INSTALL = install --quiet -c constraints.txt
PROJECT = -e ".$(if $(filter base,$*),,[$*])"
$(VENV)/.has-%: pyproject.toml constraints.txt
	test -x "$(BIN)/python" || "$(PYTHON)" -m venv "$(VENV)"
	"$(BIN)/python" -m pip $(INSTALL) uv
	"$(BIN)/uv" pip $(INSTALL) $(PROJECT) --python "$(BIN)/python" $(if $(filter base,$*),,--compile-bytecode) \
		|| "$(BIN)/python" -m pip $(INSTALL) $(PROJECT)
	touch $@
