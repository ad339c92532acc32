PYTHON ?= python3
VENV ?= .venv
LOCK ?= requirements.lock
JAVA := 25

BIN := $(VENV)/bin
UV := .tools/bin/uv
INSTALL := $(UV) pip install --quiet --compile-bytecode --python $(BIN)/python --constraints $(LOCK)

.PHONY: help demo test test-cluster test-embeddings lint dist lock weights reproduce bench java
.DELETE_ON_ERROR:

help: ## List these targets
	@awk -F ':.*## ' '/^[^\t]+:.*## / { printf "  make %-14s %s\n", $$1, $$2 }' Makefile

demo: java $(VENV)/has-densum ## Find the stories in two nights of the sample feed, and write a digest
	$(BIN)/densum summarize densum/sample/feed --where "day = '2024-01-15'" --stories --keep-columns url \
		--words 60 --output runs/night=2024-01-15 --overwrite
	$(BIN)/densum summarize densum/sample/feed --where "day = '2024-01-16'" --stories --keep-columns url \
		--words 60 --previous runs/night=2024-01-15 --output runs/night=2024-01-16 --overwrite
	$(BIN)/densum show runs/night=2024-01-16
	$(BIN)/densum digest runs/night=2024-01-16 --top 10 --link-column url

test: java $(VENV)/has-test ## Run the tests
	$(BIN)/python -m pytest $(ARGS)

test-cluster: java $(VENV)/has-test dist ## Test on S3, HDFS, YARN, lake tables and a standalone cluster (Linux, Maven)
	$(BIN)/python -m pytest -m cluster -v $(ARGS)

test-embeddings: java $(VENV)/has-test ## Test --embeddings, which installs PyTorch and downloads a model
	$(filter-out --compile-bytecode,$(INSTALL)) --editable ".[embeddings]"
	$(BIN)/python -m pytest -m embeddings $(ARGS)

%-spark41: .tools/spark41.lock ## test-spark41 and so on: the same on pyspark 4.1, for Iceberg. JAVA_HOME must be Java 17 or 21
	$(MAKE) $* VENV=.venv41 LOCK=$< JAVA=17

lint: $(VENV)/has-test ## Check style, types and the order of imports
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

dist: $(VENV)/has-densum ## Build the wheel, and the executors' environment for spark-submit --archives
	rm -rf dist build/environment
	$(UV) build --quiet --wheel --python $(BIN)/python
	$(INSTALL) --target build/environment/packages $(if $(PLATFORM),--python-platform $(PLATFORM)) dist/*.whl
	scripts/pack-environment.sh $(BIN)/python build/environment dist/densum-environment.tar.gz

lock: $(UV) ## Pin what pyproject.toml asks for; ARGS=--upgrade takes the newest versions
	$(UV) pip compile --quiet pyproject.toml --all-extras --group test --group bench \
		--universal --no-header --no-annotate --output-file requirements.lock $(ARGS)

weights: $(VENV)/has-densum ## Fit the shipped weights again: CORPORA=folder
	$(BIN)/python -m benchmarks.weights $(CORPORA)

reproduce: java $(VENV)/has-densum ## Reproduce the papers' tables: CORPORA=folder
	$(BIN)/python -m benchmarks.reproduce $(CORPORA)

bench: java $(VENV)/has-bench ## Measure speed: CORPORA="folder ..."
	$(BIN)/python -m benchmarks.speed $(CORPORA) $(ARGS)

java:
	@scripts/ensure-java.sh $(JAVA)

$(UV):
	$(PYTHON) -m venv .tools
	.tools/bin/pip install --quiet uv==0.14.1

$(VENV)/has-densum: pyproject.toml $(LOCK) | $(UV)
	$(UV) venv --quiet --allow-existing --python $(PYTHON) $(VENV)
	$(INSTALL) --editable ".[spark,report]"
	@touch $@

$(VENV)/has-test $(VENV)/has-bench: $(VENV)/has-%: $(VENV)/has-densum
	$(INSTALL) --group $*
	@touch $@

.tools/spark41.lock: requirements.lock | $(UV)
	sed -e 's/^pyspark==.*/pyspark==4.1.4/' -e '/^py4j==/d' $< > $@
