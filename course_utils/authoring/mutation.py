"""`course mutate`: grade mutants of each answer, to see what the hidden tests miss."""

import contextlib
import difflib
import functools
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from course_utils.authoring.blind_spots import blind_spots
from course_utils.checks.exercise import Exercise
from course_utils.checks.hidden import HiddenTest
from course_utils.checks.judge import LocalRunner, Suite
from course_utils.checks.topic import Topic
from course_utils.errors import require_extra
from course_utils.limits import Overran, processor_time

SECONDS = 1.5


@dataclass(frozen=True)
class Mutant:
    exercise: str
    change: str  # The lines that differ from the answer.
    fate: Literal["caught", "caught by the hidden tests alone", "equivalent", "survived"]


def grade_mutants(topic: Topic, suite: Suite) -> Iterator[Mutant]:
    """A mutant counts as equivalent only if its exercise says so, with a reason.

    A scored exercise is passed over: any mutant that scores as well is as right as the answer.
    """
    for name, test in suite.items():
        if not isinstance(test, HiddenTest):
            continue
        exercise = topic.exercises[name]
        spots = blind_spots(exercise, functools.partial(_passes, topic, test))
        for source in [*_mutants(exercise), *spots]:
            lines = difflib.ndiff(exercise.source.splitlines(), source.splitlines())
            edits = [(line[0], line[2:].strip()) for line in lines if line[0] in "+-"]
            change = "\n".join(f"{sign} {line}" for sign, line in edits)
            hidden, public = _caught(topic, test, source)
            added = [line for sign, line in edits if sign == "+"] or change.splitlines()
            if hidden:
                yield Mutant(
                    name, change, "caught" if public else "caught by the hidden tests alone"
                )
            elif not public and any(k in line for k in exercise.equivalents for line in added):
                yield Mutant(name, change, "equivalent")
            else:
                yield Mutant(name, change, "survived")


def _mutants(exercise: Exercise) -> list[str]:
    # mutmut insists on finding its settings in the working directory.
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        with open("setup.cfg", "w") as settings:
            settings.write("[mutmut]\nsource_paths=.\n")
        require_extra("mutation", "mutmut")
        from mutmut.mutation.file_mutation import create_mutations, deep_replace

        module, mutations, *_ = create_mutations("answer.py", exercise.source)
    trees: list[Any] = [deep_replace(module, m.original_node, m.mutated_node) for m in mutations]
    sources = dict.fromkeys(tree.code for tree in trees)
    given = [*(part.given for part in exercise.definition.parts), exercise.definition.rest]
    return [s for s in sources if all(text in s for text in given) and s != exercise.source]


def _passes(topic: Topic, test: HiddenTest, source: str) -> bool:
    return test.verdict(LocalRunner(topic.with_source(source)).run).share == 1


def _caught(topic: Topic, test: HiddenTest, source: str) -> tuple[bool, bool]:
    """Whether the hidden test and the public check each catch this code."""
    try:
        with processor_time(SECONDS):
            runner = LocalRunner(topic.with_source(source))
            public = test.public.diagnose(runner.run(test.public.job)).status != "passed"
            return test.verdict(runner.run).share < 1, public
    except (Overran, SyntaxError):
        return True, True
