# A short way in to CMake and Ninja. Each target but gpu-check first installs the packages that it
# lacks.
BUILD ?= build
GPU_BUILD ?= build-gpu
COVERAGE_BUILD ?= build-coverage
# Options for CMake, such as -DTESSERA_WERROR=ON, and for ctest, such as -L behaviour.
CMAKE_FLAGS ?=
CTEST_FLAGS ?=
# The targets that `make test` builds, where its tests need only some.
TEST_TARGETS ?= all
# With TESSERA_ALL_CASES=1, no test takes a sample of its cases where it can run them all.
TESSERA_ALL_CASES ?= 0
# `make install` takes PREFIX, by default /usr/local, and DESTDIR.

JOBS ?= $(shell nproc)
configure = cmake -S . -B $(BUILD) -G Ninja --log-level=WARNING $(CMAKE_FLAGS)
configure_tests = $(configure) -DTESSERA_TESTS=ON -DTESSERA_ALL_CASES=$(TESSERA_ALL_CASES)
compile = cmake --build $(BUILD) --parallel $(JOBS)
ctest = ctest --output-on-failure --parallel $(JOBS) $(CTEST_FLAGS)

.PHONY: all install deb cluster-check run test test-all digests conformance conformance-wheels \
    stress coverage lint gpu-check clean
.NOTPARALLEL:

all:
	@scripts/setup.sh build
	$(configure)
	$(compile) --target tessera tessera_static blas_folder tessera_cli

# The shell reads PREFIX, so that it may hold any character. Not every shell has expanded its ~.
install: all
	case $$PREFIX in \~/*) PREFIX=$$HOME$${PREFIX#?} ;; esac; \
	cmake --install $(BUILD) $${PREFIX:+--prefix "$$PREFIX"}

deb: all
	@scripts/setup.sh deb
	scripts/deb/build.sh $(BUILD) $(BUILD)

run:
	@scripts/setup.sh build run
	@$(MAKE) --no-print-directory all
	$(BUILD)/bin/tessera bench quick --peer libblas.so.3

test:
	@scripts/setup.sh build test
	$(configure_tests)
	$(compile) --target $(TEST_TARGETS)
	cd $(BUILD) && $(ctest)

# Every stage of CI, with the full sets in place of its samples.
test-all:
	TESSERA_ALL_CASES=1 .ci/run

# Records tests/digests again, after a deliberate change of bits.
digests:
	TESSERA_RECORD_DIGESTS=1 $(MAKE) --no-print-directory test CTEST_FLAGS='-L digests'

# LAPACK's testers, and SciPy's and NumPy's tests, with Tessera as their BLAS and LAPACK.
conformance:
	@scripts/setup.sh build test conformance
	$(configure_tests)
	$(compile) --target blas_folder
	cd $(BUILD) && $(ctest) -C long -L '^(netlib_lapack|scipy|numpy)$$'

# The tests of PyPI's current SciPy and NumPy, under `tessera run`.
conformance-wheels:
	@scripts/setup.sh build test
	$(configure_tests)
	$(compile) --target tessera_cli
	cd $(BUILD) && $(ctest) -C long -L wheels

# Runs for about STRESS_SECONDS after the build. STRESS_PARTS may name some of the parts.
STRESS_SECONDS ?= 600
STRESS_SEED ?= $(shell date +%s)
stress:
	@scripts/setup.sh build test stress
	$(configure_tests)
	$(compile) --target stress_programs
	tests/stress/run.sh $(BUILD) $(STRESS_SECONDS) $(STRESS_SEED) $(STRESS_PARTS)

# Without the tests that inspect or install the libraries, which the counters change. The tests'
# forked children call __gcov_dump if it is linked in.
coverage_flags = -Og --coverage -fprofile-abs-path -DROLLED_UP -Wl,-u,__gcov_dump
coverage:
	@CC=gcc scripts/setup.sh build test
	CC=gcc cmake -S . -B $(COVERAGE_BUILD) -G Ninja --log-level=WARNING -DTESSERA_TESTS=ON \
	    -DTESSERA_CUDA=OFF -DCMAKE_BUILD_TYPE=Coverage '-DCMAKE_C_FLAGS=$(coverage_flags)' \
	    $(CMAKE_FLAGS)
	cmake --build $(COVERAGE_BUILD) --parallel $(JOBS)
	find $(COVERAGE_BUILD) -name '*.gcda' -delete
	-cd $(COVERAGE_BUILD) && $(ctest) -LE 'interface|install|run'
	scripts/coverage.sh $(COVERAGE_BUILD)

# ScaLAPACK's testers and HPL over MPI. Takes OPENBLAS, HPL_N and HPL_ROUNDS.
cluster_libraries = $(BUILD)/lib/blas/libblas.so.3 /usr/lib/$(shell uname -m)-linux-gnu
cluster-check:
	@scripts/setup.sh build cluster
	$(configure)
	$(compile) --target blas_folder
	@tests/cluster/pblas.sh $(cluster_libraries)
	@tests/cluster/scalapack.sh $(cluster_libraries)
	@tests/cluster/hpl.sh $(cluster_libraries)

lint:
	@scripts/setup.sh build test lint
	$(configure_tests)
	scripts/lint.sh $(BUILD)

# docs/gpu-check.md has the stages and these variables. exec lets a signal to make reach the check,
# which then prints its summary.
PYTHON ?= python3
GPU_LOGS ?= $(GPU_BUILD)/logs
gpu-check:
	@exec $(PYTHON) scripts/gpu_check --build '$(GPU_BUILD)' --logs '$(GPU_LOGS)' --jobs $(JOBS) \
	    $(if $(GPU_SECONDS),--seconds $(GPU_SECONDS)) $(if $(GPU_PERCENT),--percent $(GPU_PERCENT)) \
	    $(if $(GPU_PREBUILT),--prebuilt) $(GPU_STAGES) -- $(CMAKE_FLAGS)

clean:
	rm -rf $(BUILD) $(GPU_BUILD) $(COVERAGE_BUILD) build-ci
