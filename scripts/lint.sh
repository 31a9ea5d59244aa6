#!/bin/sh
# Checks the format and runs the linters. BUILD is a folder configured with the tests on.
#
#   scripts/lint.sh BUILD
set -eu
build=$(realpath "$1")
cd "$(dirname "$0")/.."

# Debian 12 has no package of ruff, and an old mypy. Beside the tests' packages, it sees their types.
python=$(scripts/python_env.sh "$build/venv")
ruff=$build/venv/bin/ruff mypy=$build/venv/bin/mypy
if [ ! -x "$ruff" ] || [ ! -x "$mypy" ]; then
    "$python" -m pip install --quiet --disable-pip-version-check 'ruff==0.14.*' 'mypy==2.5.*'
fi

each_file() {
    pattern=$1
    shift
    find cli examples include python reference scripts src tests -name "$pattern" -exec "$@" {} +
}

# One linter's findings do not hide the next one's.
status=0
for sources in '*.[ch]' '*.cpp' '*.cu' '*.cuh'; do
    each_file "$sources" clang-format --dry-run --Werror || status=1
done
each_file '*.sh' shellcheck --external-sources --source-path=SCRIPTDIR .ci/run || status=1
for sources in '*.py' '*.pyi'; do
    # No folder at the top is a Python package, though one has the name of a module of the tests.
    each_file "$sources" "$ruff" check --no-cache --line-length 100 --select E,F,W,B,I,UP \
        --config 'src = []' || status=1
    each_file "$sources" "$ruff" format --no-cache --line-length 100 --diff || status=1
done
# SciPy and threadpoolctl have no types, and pytest's tests need none.
find cli examples scripts tests -path tests/python -prune -o -name '*.py' -exec \
    "$mypy" --strict --ignore-missing-imports --cache-dir "$build/mypy" python/tessera {} + ||
    status=1
python3 scripts/tidy.py "$build" || status=1
exit $status
