"""Which cells each way of running takes, and when the second way is needed at all."""

import pytest

from coursekit.checks.attempt import Job
from coursekit.notebook.repair import mend
from coursekit.replay.program import as_written, forgiving
from tests.notebook.small import OUTLINE, RELEASED, code, copy

JOBS = {name: Job(name, ()) for name in "fg"}
DEMO = RELEASED[4].source


def sources(program):
    return [step.source for step in program.steps if step.source]


@pytest.mark.parametrize(
    ("g", "runs"), [("def g(data): return data", False), ("def g(x): return data", True)]
)
def test_a_demonstration_runs_only_if_the_students_code_reads_from_it(g, runs):
    assert (DEMO in sources(forgiving(mend(copy(g=g), OUTLINE), OUTLINE))) is runs


@pytest.mark.parametrize(
    ("g", "way"),
    [
        ("def g(x): return f(x) + LIMIT", None),
        ("import math, os\nEPS = -1e-9\ndef h(): pass\ndef g(x): return h() + EPS", None),
        ("class A:\n    def f(self): self.n = 1\ndef g(x): return A()", None),
        ("class A:\n    seen = []\ndef g(x): return A()", "whole"),
        ("class A:\n    def f(self): type(self).n = 1\ndef g(x): return A()", "whole"),
        ("def g(x): return x\nprint(g(1))", "without demonstrations"),
        ("def g(x): return 1\ndef g(x): return 2", "without demonstrations"),
        ("def max(x): pass\ndef g(x): return max(x)", "without demonstrations"),
        ("LIMIT = 4\ndef g(x): return LIMIT", "without demonstrations"),
        ("seen = []\ndef g(x): return seen", "whole"),
        ("def g(x, seen={}): return seen", "whole"),
        ("def g(x):\n    global n\n    n = 1", "whole"),
        ("def g(x): return g.calls", "whole"),
        ("%run mine.py\ndef g(x): return mine", "whole"),
        ("def g(x): return open('made by f')", "whole"),
    ],
)
def test_the_notebook_runs_again_only_where_that_could_matter(g, way):
    ways = [
        "whole" if DEMO in sources(program) else "without demonstrations"
        for program, _ in as_written(copy(f="def f(x): return x", g=g), OUTLINE, JOBS, ["g"])
    ]
    assert ways == [way] * bool(way)


def test_an_exercise_is_judged_at_its_own_check_and_at_its_last():
    cells = copy(check_f='n = 1\ncheck("f")\nn = 2', last=[code('n = 3\ncheck("f")\nn = 4')])
    before = [
        program.steps[program.moments["f"] - 1].source
        for program, _ in as_written(cells, OUTLINE, JOBS, ["f"])
    ]
    assert before == ["n = 1", "n = 3"]
