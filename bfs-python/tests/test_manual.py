"""The examples in the manual and in the docstrings."""

import doctest
import re

import gpubfs
import pytest
from gpubfs._networkx import FUNCTIONS


def test_the_manuals_sessions(root):
    results = doctest.testfile(str(root / "docs/python.md"), module_relative=False)
    assert results.failed == 0 < results.attempted


def test_the_packages_docstring():
    results = doctest.testmod(gpubfs)
    assert results.failed == 0 < results.attempted


@pytest.mark.usefixtures("gpu")
def test_the_manuals_program_for_a_gpu(root, run_python):
    pytest.importorskip("torch")
    (program,) = re.findall(r"```python\n(.*?)```", (root / "docs/python.md").read_text(), re.S)
    assert run_python(program + "print(graph.device)") == "gpu:0\n"


@pytest.mark.parametrize("page", ["README.md", "bfs-python/README.md"])
def test_the_readmes_programs(root, run_python, page):
    (program,) = re.findall(r"```python\n(.*?)```", (root / page).read_text(), re.S)
    assert run_python(program + "print(graph.vertex_count)").splitlines()[-1] == "3"


def test_everything_public_is_documented(root):
    quoted = set(re.findall(r"`(?:graph\.)?(\w+)", (root / "docs/python.md").read_text()))
    assert {*gpubfs.__all__, *FUNCTIONS} - quoted == set()
    for kind in (gpubfs.Graph, gpubfs.Table, gpubfs.DeviceArray):
        public = {name: each for name, each in vars(kind).items() if not name.startswith("_")}
        assert [name for name, each in public.items() if not each.__doc__] == []
