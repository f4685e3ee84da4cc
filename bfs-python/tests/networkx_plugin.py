"""A pytest plugin for NetworkX's own tests. It records what reached us, and what was declined."""

import functools
import json
from collections import Counter
from pathlib import Path

import pytest
from gpubfs._networkx import FUNCTIONS, backend, can_run

calls, declined = Counter(), Counter()


def counted(name, function):
    @functools.wraps(function)
    def call(*args, **kwargs):
        calls[name] += 1
        return function(*args, **kwargs)

    return call


def noting_reasons(name, args, kwargs):
    answer = can_run(name, args, kwargs)
    if answer is not True:
        declined[answer] += 1
    return answer


def pytest_configure():
    backend.can_run = noting_reasons
    for name, function in FUNCTIONS.items():
        setattr(backend, name, counted(name, function))


def pytest_collection_modifyitems(items):
    expected = json.loads(Path("expected.json").read_text())
    for item in items:
        if reason := expected.get("::".join(item.nodeid.split("::")[1:])):
            item.add_marker(pytest.mark.xfail(reason=reason, strict=True))


def pytest_sessionfinish():
    Path("record.json").write_text(json.dumps({"calls": calls, "declined": declined}))
