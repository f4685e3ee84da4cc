"""The paths to a GPU, with stand-ins. A process keeps its engines, so each gets one of its own."""

import shutil
import subprocess

import gpubfs
import pytest


def test_device_memory_with_the_mock_driver(run_python, root, tmp_path):
    if not shutil.which("rustc"):
        pytest.skip("needs rustc, to build the mock driver")
    source = "tests/driver/mock-libcuda/src/lib.rs"
    build = ["rustc", "--edition=2024", "--crate-type=cdylib", "-o", tmp_path / "libcuda.so.1"]
    subprocess.run([*build, source], cwd=root, check=True)
    tests = root / "bfs-python/tests/on_mock_driver.py"
    printed = run_python(["-m", "pytest", "-q", tests], LD_LIBRARY_PATH=str(tmp_path))
    assert "passed" in printed
    assert "skipped" not in printed


def test_device_arrays_with_the_emulator(run_python, root):
    if not hasattr(gpubfs._native, "emulated_copy"):
        pytest.skip("needs a build with --features emulator")
    tests = root / "bfs-python/tests/on_emulator.py"
    printed = run_python(["-m", "pytest", "-q", tests], GPUBFS_EMULATOR="1")
    assert "passed" in printed
    assert "skipped" not in printed
