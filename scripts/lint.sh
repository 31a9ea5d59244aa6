#!/bin/sh
# Checks the format and runs the linters. BUILD is a folder configured with the tests on.
#
#   scripts/lint.sh BUILD
set -eu
build=$(realpath "$1")
cd "$(dirname "$0")/.."

# Debian 12 has no package of ruff, and an old mypy.
ruff=$build/venv/bin/ruff mypy=$build/venv/bin/mypy
if [ ! -x "$ruff" ] || [ ! -x "$mypy" ]; then
    python3 -m venv "$build/venv"
    "$build/venv/bin/pip" install --quiet --disable-pip-version-check 'ruff==0.14.*' 'mypy==2.5.*'
fi

each_file() {
    pattern=$1
    shift
    find cli examples include scripts src tests -name "$pattern" -exec "$@" {} +
}

# One linter's findings do not hide the next one's.
status=0
for sources in '*.[ch]' '*.cpp' '*.cu' '*.cuh'; do
    each_file "$sources" clang-format --dry-run --Werror || status=1
done
each_file '*.sh' shellcheck --external-sources --source-path=SCRIPTDIR .ci/run || status=1
each_file '*.py' "$ruff" check --no-cache --line-length 100 --select E,F,W,B,I,UP || status=1
each_file '*.py' "$ruff" format --no-cache --line-length 100 --diff || status=1
# NumPy and SciPy are the system's, which the linters' Python does not see.
each_file '*.py' "$mypy" --strict --ignore-missing-imports --cache-dir "$build/mypy" || status=1
python3 scripts/tidy.py "$build" || status=1
exit $status
