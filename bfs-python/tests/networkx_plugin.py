"""A pytest plugin for NetworkX's own tests. It records what reached us, and what was declined."""

import functools
import json
from collections import Counter
from pathlib import Path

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
    for name in FUNCTIONS:
        setattr(backend, name, counted(name, getattr(backend, name)))


def pytest_sessionfinish():
    Path("record.json").write_text(json.dumps({"calls": calls, "declined": declined}))
