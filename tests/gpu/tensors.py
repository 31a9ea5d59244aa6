"""Holds `import tessera` to NumPy's results on the CUDA tensors of PyTorch or CuPy.

    tensors.py torch|cupy

The package and tests/python must be on PYTHONPATH. All numbers are small integers, so that every
result is exact.
"""

from __future__ import annotations

import importlib
import importlib.util
import sys
import traceback
from collections.abc import Callable
from typing import NoReturn
from unittest import SkipTest

EXIT_SKIPPED = 77


def skip(reason: str) -> NoReturn:
    print(f"skipped: {reason}")
    sys.exit(EXIT_SKIPPED)


def passes(name: str, check: Callable[[], None]) -> bool | None:
    """None for a check that this machine cannot run."""
    try:
        check()
    except SkipTest as reason:
        print(f"not checked: {name}: {reason}")
        return None
    except Exception as error:
        print(f"FAILED: {name}: {type(error).__name__}: {' '.join(str(error).split())}")
        traceback.print_exc()
        return False
    return True


def main(name: str) -> int:
    for needed in (name, "numpy", "threadpoolctl"):
        if not importlib.util.find_spec(needed):
            skip(f"{sys.executable} has no {needed}")
    # These need NumPy, whose absence is a reason to skip and not a failure.
    from tensor_checks import checks_for
    from tensor_libraries import LIBRARIES

    module = importlib.import_module(name)
    library = LIBRARIES[name](module)
    if not library.has_gpu():
        skip(f"{name} {module.__version__} finds no GPU")
    print(name, module.__version__)
    verdicts = [passes(title, check) for title, check in checks_for(library).items()]
    print(f"{verdicts.count(True)} passed, {verdicts.count(False)} failed")
    return 1 if False in verdicts else 0


if __name__ == "__main__":
    if sys.argv[1:] not in (["torch"], ["cupy"]):
        sys.exit("usage: tensors.py torch|cupy")
    sys.exit(main(sys.argv[1]))
