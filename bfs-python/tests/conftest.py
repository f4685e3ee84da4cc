import os
import subprocess
import sys
import textwrap
from pathlib import Path

import gpubfs
import pytest

ROOT = Path(__file__).parents[2]


def skip_without_gpu():
    if reason := gpubfs.from_edges([0], [1]).fallback_reason:
        pytest.skip(f"needs a GPU: {reason}")


@pytest.fixture
def gpu():
    skip_without_gpu()


@pytest.fixture(params=["cpu", "gpu"])
def device(request):
    if request.param != "cpu":
        skip_without_gpu()
    return request.param


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def real_graphs():
    if "GPUBFS_GRAPHS" not in os.environ:
        pytest.skip("needs GPUBFS_GRAPHS, the folder of real graphs")
    return Path(os.environ["GPUBFS_GRAPHS"])


@pytest.fixture
def run_python(tmp_path):
    """Runs code, or Python with a list of arguments, in a new process. Returns what it printed."""

    def run(code, **environment):
        arguments = ["-c", textwrap.dedent(code)] if isinstance(code, str) else code
        done = subprocess.run(
            [sys.executable, *arguments],
            env=os.environ | environment,
            cwd=tmp_path,
            capture_output=True,
            text=True,
            timeout=240,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run
