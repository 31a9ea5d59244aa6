import os
import subprocess
import sys

import pytest


@pytest.fixture
def python():
    """Runs a program in a Python of its own, with these environment variables."""

    def run(program, **variables):
        command, env = [sys.executable, "-c", program], {**os.environ, **variables}
        result = subprocess.run(command, env=env, capture_output=True, text=True, timeout=600)
        assert result.returncode == 0, result.stderr
        return result

    return run
