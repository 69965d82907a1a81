"""Cases like the hidden ones, which can be shown because they are drawn apart from them."""

import json
import pickle
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from course_utils.checks.hidden import HiddenTest
from course_utils.checks.scored import Scored
from course_utils.checks.suite import make_suite
from course_utils.checks.topic import Topic
from coursekit.checks.attempt import pack
from coursekit.checks.codec import encode
from coursekit.checks.key import Key
from coursekit.checks.public import PublicCheck

PER_GROUP = 2
MOST_CHARACTERS = 2500  # Of a case in the sheet.


def fresh_checks(topic: Topic, seed: str) -> dict[str, PublicCheck]:
    """A check of each exercise on two draws. A case that is in both is fixed, and so is hidden."""
    found = {}
    for name, tests in _drawn(topic, seed).items():
        public, drawn = tests[0].public, _varying(tests)
        key = chosen(*((test.key, cases) for test, cases in zip(tests, drawn)))
        found[name] = replace(public, job=replace(public.job, cases=pack(key.cases)), key=key)
    return found


def further_cases(topic: Topic, public: dict[str, Any]) -> dict[str, Any]:
    """For the sheet: a few small cases that tell a true repair from a lucky one."""
    found = {}
    for name, tests in _drawn(topic, "further", public).items():
        key, drawn = tests[0].key, _varying(tests)[0]
        small = [case for case in drawn if size(key, case) <= MOST_CHARACTERS]
        groups = ([case for case in small if case in group.cases] for group in tests[0].groups)
        key = chosen((key, [case for each in groups for case in smallest(key, each, PER_GROUP)]))
        found[name] = encode([key.cases, key.expected])
    return found


def chosen(*parts: tuple[Key, Iterable[int]]) -> Key:
    """These cases of these keys, as one key."""
    pairs = [(key.cases[at], key.expected[at]) for key, cases in parts for at in cases]
    return replace(parts[0][0], cases=[c for c, _ in pairs], expected=[e for _, e in pairs])


def smallest(key: Key, cases: Iterable[int], count: int) -> list[int]:
    return sorted(cases, key=lambda case: size(key, case))[:count]


def size(key: Key, case: int) -> int:
    """In characters, with every number counted as a full-length one, whatever its rounding."""
    text = json.dumps(encode([key.cases[case], key.expected[case]]))
    return 20 * (text.count(",") + 1)


def _drawn(topic: Topic, seed: str, public: Any = None) -> dict[str, Sequence[HiddenTest]]:
    # A scored exercise has no cases, and an author may build another before it has hidden ones.
    without = {
        n for n, each in topic.exercises.items() if isinstance(each, Scored) or not each.groups
    }
    topic = replace(topic, left_out=topic.left_out | without)
    suites = [make_suite(topic, f"{seed} {draw}", public) for draw in (0, 1)]
    return {
        name: (test, other)
        for name, test in suites[0].items()
        if isinstance(test, HiddenTest) and isinstance(other := suites[1][name], HiddenTest)
    }


def _varying(tests: Sequence[HiddenTest]) -> list[list[int]]:
    first, second = ([*map(pickle.dumps, test.key.cases)] for test in tests)
    fixed = set(first) & set(second)
    return [[at for at, case in enumerate(each) if case not in fixed] for each in (first, second)]
