import shutil
import subprocess

import pytest


def test_device_memory_with_the_mock_driver(run_python, root, tmp_path):
    """A process loads one driver for good, so `on_mock_driver.py` gets its own."""
    if not shutil.which("rustc"):
        pytest.skip("needs rustc, to build the mock driver")
    source = "tests/driver/mock-libcuda/src/lib.rs"
    build = ["rustc", "--edition=2024", "--crate-type=cdylib", "-o", tmp_path / "libcuda.so.1"]
    subprocess.run([*build, source], cwd=root, check=True)
    tests = root / "bfs-python/tests/on_mock_driver.py"
    printed = run_python(["-m", "pytest", "-q", tests], LD_LIBRARY_PATH=str(tmp_path))
    assert "passed" in printed
    assert "skipped" not in printed
