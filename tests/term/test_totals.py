"""The total is the best that dropping can give."""

import itertools
import random

import pytest

from course_utils.errors import CourseError
from course_utils.term.totals import Scheme


@pytest.mark.parametrize("seed", range(60))
def test_it_agrees_with_trying_every_choice(seed):
    rng = random.Random(seed)
    weights = {name: rng.choice([1, 1, 2, 10, 50]) for name in "abcdefg"}
    shares, drop = {name: rng.choice([0, 1, rng.random()]) for name in weights}, rng.randrange(4)
    best = max(
        sum(weights[n] * shares[n] for n in kept) / sum(weights[n] for n in kept)
        for kept in itertools.combinations(weights, 7 - drop)
        if "g" in kept
    )
    total, dropped = Scheme(weights, drop, {"g"}).total(shares)
    assert total == pytest.approx(100 * best) and len(dropped) == drop


def test_the_only_assignment_is_not_dropped():
    assert Scheme({"a": 1, "b": 0}, 2, set()).total({"a": 0.5, "b": 1}) == (50, [])


@pytest.mark.parametrize(
    ("weights", "why"),
    [
        ({"03": 1}, "leaves out other"),
        ({"03": "ten"}, "Give a number"),
        ({"99": 1}, "no assignment"),
    ],
)
def test_weights_that_would_give_a_wrong_total_are_refused(room, weights, why):
    room.configure(f"c.CourseGrader.weights = {weights}")
    with pytest.raises(CourseError, match=why):
        Scheme.of(room.course, {"03-regression": 38, "other": 10})
