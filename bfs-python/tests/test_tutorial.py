"""The Python examples of the tutorial and the recipes."""

import re
import shutil

import pytest


@pytest.mark.parametrize("page", ["tutorial.md", "recipes.md"])
def test_the_sessions_print_what_the_page_shows(page, root, tmp_path, run_python):
    if page == "tutorial.md":
        pytest.importorskip("matplotlib")
    examples = re.findall(r"```pycon\n(.*?)```", (root / "docs" / page).read_text(), re.S)
    assert examples
    shutil.copy(root / "docs/data/trains.csv", tmp_path)
    (tmp_path / "examples.txt").write_text("\n".join(examples))
    flags = ["-o", "ELLIPSIS", "-o", "NORMALIZE_WHITESPACE"]
    assert run_python(["-m", "doctest", *flags, "examples.txt"], MPLBACKEND="agg") == ""
