"""The contract catches each kind of faulty problem. tests/course/ holds the real ones to it."""

import math
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from course_utils.authoring.loading import load_problems
from course_utils.problems import Choice, Formula, Number, num, problem, terms, whole
from course_utils.problems.arithmetic import value_of
from course_utils.problems.contract import problem_breaches
from course_utils.problems.questions import tolerance
from tests.support import ASSIGNMENTS, ROOT


def doubling(rng, **changes):
    x = whole(rng, 2, 900)
    parts = {"answer": 2 * x, "by_hand": x + x, "steps": [rf"$2 \cdot {num(x)} = {num(2 * x)}$"]}
    parts = parts | {"text": f"Double {num(x)}."} | {key: f(x) for key, f in changes.items()}
    return Number(**parts)


def choosing(rng, right="{}", **how):
    x = int(whole(rng, 100, 900))
    wrong = [(str(x + n), "No.") for n in (1, 2, 3)]
    return Choice(f"Which is {x}?", right=right.format(x), wrong=wrong, steps=["That one."], **how)


def deriving(rng, right="{}x"):
    a = whole(rng, 2, 900)
    wrong = [(f"{num(a)}y", "No."), (f"{num(a)}(x + y)", "No.")][:2]
    variables = {"x": (1, 2), "y": (3, 4)}
    return Formula(
        f"Multiply $x$ by {num(a)}.",
        right=right.format(num(a)),
        variables=variables,
        value=lambda x, y: a * x,
        wrong=wrong,
        steps=["So."],
    )


FAULTS = [
    (doubling, {}, None),
    (choosing, {}, None),
    (doubling, {"by_hand": lambda x: x}, "by hand it is"),
    (doubling, {"steps": lambda x: [f"${num(x)} + {num(x)} = {num(3 * x)}$"]}, "the sides of"),
    (doubling, {"steps": lambda x: [f"${num(x)}$"]}, "does not reach"),
    (doubling, {"text": lambda x: f"Double {x / 7}."}, "not fit for paper"),
    (doubling, {"text": lambda x: f"${num(x)} + -1$"}, "not how a person writes"),
    (doubling, {"text": lambda x: r"$\nonsense$"}, "nonsense"),
    (doubling, {"wrong": lambda x: [(2 * x, "The same.")]}, "no new numbers"),
    (doubling, {"answer": lambda x: 4, "by_hand": lambda x: 4}, "the answer is $4$ in 200"),
    (choosing, {"right": "Precisely {}"}, "the longest option is right"),
    (choosing, {"in_order": True}, "option (a) is right"),
    (deriving, {"right": "{}x^2"}, "and should be"),
    (deriving, {"right": "{}z"}, "is not arithmetic in x, y"),
]


@pytest.mark.parametrize(("make", "changes", "said"), FAULTS)
def test_each_fault_is_named(make, changes, said):
    made = problem("calculate", "a test", minutes=1, level="easy")(lambda rng: make(rng, **changes))
    found = problem_breaches(made)
    assert any(said in each for each in found) if said else not found, found


@pytest.mark.parametrize(
    ("tex", "value"),
    [
        (r"-2^2 + (1 - 3)^2 \cdot \frac{1}{2}", -2),
        (r"2x\ln x - \log_2 8 + \sqrt{x + 2}", 4 * math.log(2) - 1),
        (r"\left(\frac{1}{2}\right)^{x} e^{-x} \binom{4}{2}", 1.5 * math.exp(-2)),
        (r"P(A \mid B)", None),
        (r"\text{\_\_import\_\_}(x)", None),
    ],
)
def test_the_value_of_a_formula(tex, value):
    assert value_of(tex, {"x": 2}) == (value and pytest.approx(value))


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(-3, 3), min_size=3, max_size=3))
def test_a_sum_of_terms_means_what_it_was_given(factors):
    tex = terms(*zip(factors, ["x^2", "x", ""]))
    assert value_of(tex, {"x": 7}) == factors[0] * 49 + factors[1] * 7 + factors[2]


@settings(derandomize=True, deadline=None)
@given(st.floats(0.001, 1e6))
def test_ordinary_rounding_is_within_the_tolerance(value):
    places = 2 if value >= 0.1 else 1 - math.floor(math.log10(value))
    assert abs(round(value, places) - value) <= tolerance(value) <= 0.051 * value


@pytest.mark.parametrize("assignment", ASSIGNMENTS[1:])
def test_each_notebook_has_enough_problems_of_every_kind(assignment):
    problems = load_problems(ROOT, assignment.partition("-")[2])
    assert len(problems) >= (12 if int(assignment[:2]) <= 6 else 8)
    assert {each.skill for each in problems} == {"calculate", "interpret", "debug", "derive"}
    assert all(1 <= each.minutes <= 5 for each in problems)


def test_the_manuals_example_keeps_the_contract(room):
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs/problems.md").read_text(), re.S)
    (room.root / "autograder/problems/regression.py").write_text("\n".join(examples))
    assert list(map(problem_breaches, load_problems(room.root, "regression"))) == [[], []]
