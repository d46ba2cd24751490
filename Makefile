# Needs Go, Node 20 and make; `lint` and `test` also need micromamba or Python.
# Everything else is installed on first use.

# The toolchain that has SIMD for WebAssembly; build/module.go names the same one.
TOOLCHAIN := GOTOOLCHAIN=go1.27.3
WASM := $(TOOLCHAIN) GOEXPERIMENT=simd,nojsonv2,nosizespecializedmalloc,nogreenteagc GOOS=js GOARCH=wasm
# golangci-lint reads only code as old as the Go that built it.
LINT_TOOLCHAIN := GOTOOLCHAIN=go1.26.8
GOLANGCI := .cache/golangci/bin/golangci-lint
# A cache shared with a checkout that is gone reports faults in files that no longer exist.
export GOLANGCI_LINT_CACHE := $(CURDIR)/.cache/golangci-results
PYTHON := .cache/python
PEERS := .cache/peers
READERS := .cache/readers
TIFFFILE := .cache/tifffile
NEED_MICROMAMBA := @command -v micromamba >/dev/null || { echo 'The peers are installed by micromamba: https://mamba.readthedocs.io'; exit 1; }
RUNS ?= 100

.PHONY: build serve pictures responsiveness test test-go test-wasm test-web test-accuracy test-long test-webkit lint lint-python bench bench-readers large slide scripts accuracy studies reproduce

build: node_modules/.package-lock.json
	go run ./build

serve: build
	go run ./build serve

test: test-go test-wasm test-web test-accuracy

test-go:
	go test ./algo/... ./build/...

# Go's runtime has room for only a small environment, so the tests get just the variables that they read.
GO_TEST_IN_WASM = $(WASM) go test -short -exec "env -i 'UNBLEND_DATA=$(UNBLEND_DATA)' $$(command -v node) \
	--stack-size=8192 $$($(TOOLCHAIN) go env GOROOT)/lib/wasm/wasm_exec_node.js"

# These packages lean on the kernels, which use SIMD in WebAssembly.
test-wasm:
	$(GO_TEST_IN_WASM) ./algo/internal/... ./algo/model ./algo/survey ./algo/ica

test-web: build scripts $(TIFFFILE)/bin/tifffile
	sh web/harness/install-browser.sh
	sh web/harness/install-drivers.sh
	npx playwright test --grep-invert @long

test-long: build scripts
	$(GO_TEST_IN_WASM) ./algo/...
	sh web/harness/install-browser.sh
	npx playwright test --grep @long

ifeq ($(UNBLEND_DATA),)
test-accuracy:
	@echo 'Skipped the accuracy tests: UNBLEND_DATA does not name the folder of public data sets.'
else
test-accuracy: build scripts $(PYTHON)/bin/mypy
	$(PYTHON)/bin/python web/bench/check_accuracy.py
endif

# WebKit's driver has no headless mode, so it gets a virtual display.
test-webkit: build
	sh web/harness/install-drivers.sh webkit
	CI=1 UNBLEND_BROWSERS=webkit xvfb-run -a -s '-screen 0 1600x1200x24' npx playwright test web/test/browsers --workers=1

lint: build lint-python $(GOLANGCI)
	$(LINT_TOOLCHAIN) $(GOLANGCI) run ./algo/... ./build/... ./web/bench/native
	$(LINT_TOOLCHAIN) GOOS=js GOARCH=wasm $(GOLANGCI) run ./wasm/...
	$(WASM) go vet ./algo/internal/vec
	$(GOLANGCI) fmt --diff algo/internal/vec
	npx biome ci --error-on-warnings
	npx tsc

lint-python: $(PYTHON)/bin/mypy
	$(PYTHON)/bin/ruff check
	$(PYTHON)/bin/ruff format --check
	$(PYTHON)/bin/mypy

# The OpenBLAS variables, where set, hold NumPy to older instructions than the machine has.
bench: build scripts $(PEERS)
	sh web/harness/install-browser.sh
	env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE $(PEERS)/bin/python web/bench/main.py $(ONLY)

# Times each reader of instruments' files beside its reference reader.
bench-readers: build scripts $(READERS)
	sh web/harness/install-browser.sh
	$(READERS)/bin/python web/bench/main.py readers$(if $(ONLY),:$(ONLY))

slide: build scripts
	sh web/harness/install-browser.sh
	node .cache/scripts/slide.js $(SIZE)

large: build scripts
	sh web/harness/install-browser.sh
	node .cache/scripts/large.js $(PLANES)

# With WRITE=1, the tables also replace those in README.md and docs/accuracy.md.
accuracy: build scripts $(PEERS)
	$(PEERS)/bin/python web/bench/accuracy.py $(if $(WRITE),--write)

reproduce: build scripts
	node .cache/scripts/reproduce.js $(RUNS) $(ONLY)

responsiveness: build scripts
	node .cache/scripts/responsiveness.js

# Draws docs/screenshot.png and the first screen's thumbnails from the page itself.
pictures: build scripts
	node .cache/scripts/pictures.js

studies:
	UNBLEND_STUDY=1 go test -count=1 -timeout=2h -v -run 'Study$(ONLY)' ./algo/...

scripts: node_modules/.package-lock.json
	go run ./build scripts

node_modules/.package-lock.json: package-lock.json
	npm ci --ignore-scripts

$(GOLANGCI):
	if command -v micromamba >/dev/null; then \
		micromamba create -y -q -p $(CURDIR)/.cache/golangci -c conda-forge golangci-lint=2.12.2; \
	else \
		$(LINT_TOOLCHAIN) GOBIN=$(CURDIR)/$(@D) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.12.2; \
	fi

# One environment serves the linters and the accuracy tests.
$(PYTHON)/bin/mypy:
	if command -v micromamba >/dev/null; then \
		micromamba create -y -q -p $(CURDIR)/$(PYTHON) -c conda-forge python=3.12 numpy=2 scipy=1 ruff=0.16 mypy=1.20; \
	else \
		python3 -m venv $(PYTHON) && $(PYTHON)/bin/pip install -q 'numpy==2.*' 'scipy==1.*' 'ruff==0.16.*' 'mypy==1.20.*'; \
	fi

# The tests have tifffile read back what Unblend writes.
$(TIFFFILE)/bin/tifffile:
	if command -v micromamba >/dev/null; then \
		micromamba create -y -q -p $(CURDIR)/$(TIFFFILE) -c conda-forge python=3.12 tifffile; \
	else \
		python3 -m venv $(TIFFFILE) && $(TIFFFILE)/bin/pip install -q tifffile; \
	fi

$(PEERS):
	$(NEED_MICROMAMBA)
	micromamba create -y -q -p $(CURDIR)/$(PEERS) -c conda-forge python=3.12 \
		scikit-learn python-picard hyppo dcor tifffile imagecodecs spectral

# czifile needs an older Python than the other peers.
$(READERS):
	$(NEED_MICROMAMBA)
	micromamba create -y -q -p $(CURDIR)/$(READERS) -c conda-forge python=3.11 \
		czifile nd2 oiffile zarr h5py edfio openpyxl rosettasciio-base tifffile imagecodecs
