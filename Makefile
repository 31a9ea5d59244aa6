# A short way in to CMake and Ninja. Each target first installs the packages that it lacks.
BUILD ?= build
# Options for CMake, such as -DTESSERA_WERROR=ON, and for ctest, such as -L behaviour.
CMAKE_FLAGS ?=
CTEST_FLAGS ?=

JOBS ?= $(shell nproc)
configure = cmake -S . -B $(BUILD) -G Ninja --log-level=WARNING $(CMAKE_FLAGS)
compile = cmake --build $(BUILD) --parallel $(JOBS)

.PHONY: all run test lint clean
.NOTPARALLEL:

all:
	@scripts/setup.sh build
	$(configure)
	$(compile) --target tessera tessera_static tessera_cli

run:
	@scripts/setup.sh build run
	@$(MAKE) --no-print-directory all
	$(BUILD)/bin/tessera bench quick --peer libblas.so.3

test:
	@scripts/setup.sh build test
	$(configure) -DTESSERA_TESTS=ON
	$(compile)
	cd $(BUILD) && ctest --output-on-failure --parallel $(JOBS) $(CTEST_FLAGS)

lint:
	@scripts/setup.sh build test lint
	$(configure) -DTESSERA_TESTS=ON
	scripts/lint.sh $(BUILD)

clean:
	rm -rf $(BUILD) build-ci
