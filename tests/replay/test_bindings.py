"""What each name means to an exercise in the forgiving run."""

import ast

import pytest

from coursekit.checks.attempt import replaced
from coursekit.replay.bindings import Bindings

CHECK = "check('f')"


def answer(*cells):
    namespace = {"check": lambda name: None}
    bindings = Bindings(namespace, ["f"])
    for cell in cells:
        for statement in ast.parse(cell).body:
            if not bindings.is_leftover(statement):
                exec(ast.unparse(statement), namespace)
                bindings.after(statement)
        bindings.end_cell()
    with replaced(namespace, bindings.for_exercise("f")):
        return namespace["f"]()


@pytest.mark.parametrize(
    "cells",
    [
        ["N = 1\ndef f(): return N", CHECK, "N = 0"],
        ["N = 0\ndef f(): return N", "N = 1", CHECK],
        ["def f(): return N", CHECK, "N = 1"],
        ["def f(): return 0", CHECK, "def f(): return 1"],
        ["def h(): return 0\ndef f(): return h()", CHECK, "def h(): return 1"],
        ["def f(): return 1", "f = f()"],
        ["def f(): return 1", "from os import getpid as f"],
        ["def f(): return 1", "def f(): raise NotImplementedError()"],
        ["def f(): return sum([1])", CHECK, "sum = 0"],
        ["sum = 0", "def f(): return sum([1])", CHECK],
    ],
    ids=" / ".join,
)
def test_the_exercise_sees_what_was_meant(cells):
    assert answer(*cells) == 1
