"""Watching a failing case run, for faults that show themselves at a line."""

import ast
import copy
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from types import FrameType
from typing import Any

import numpy as np

from coursekit.checks.attempt import is_unchanged
from coursekit.diagnosis.findings import Finding
from coursekit.diagnosis.subject import MOST_STEPS, Run, Subject

Place = tuple[str, int]  # A unit, and a line of its cell.
GLIMPSE = 20_000  # Enough steps to see which loop does not end.
FLOATING = {"overflow": "overflow", "divide by zero": "division by zero"}
ERRORS = {"OverflowError": "overflow", "ZeroDivisionError": "division by zero"}
ERRORS |= {"RecursionError": "endless recursion"}


@dataclass
class Story:
    """What happened in one run."""

    subject: Subject
    last: Place = ("", 0)
    loops: dict[Place, int] = field(default_factory=dict)  # How often each line was reached.
    exit: Place = ("", 0)  # The last line of the answer's own function.
    raised: tuple[Place, BaseException] | None = None
    changed: tuple[Place, str] | None = None
    floating: list[tuple[Place, str]] = field(default_factory=list)
    _before: dict[FrameType, Place] = field(default_factory=dict)  # Each call's previous line.
    _top: FrameType | None = None
    _arguments: dict[str, tuple[Any, Any]] = field(default_factory=dict)

    @classmethod
    def of(
        cls, subject: Subject, case: int, run: Run, edited: dict[str, Any] | None = None
    ) -> "Story":
        story, limit = cls(subject), GLIMPSE if run.stopped else MOST_STEPS
        with np.errstate(over="call", divide="call", invalid="call", call=story._float_error):
            watch = story._watch_arguments if run.outcome.changed else story._watch
            subject.run(case, edited, limit, watch)
        return story

    def _watch(self, frame: FrameType, event: str, value: Any) -> None:
        place = self.subject.owner(frame), frame.f_lineno
        if event == "line":
            self.last = place
            self.loops[place] = self.loops.get(place, 0) + 1
        elif event == "exception" and (not self.raised or self.raised[1] is not value[1]):
            self.raised = place, value[1]
        elif event == "return":
            self.exit = place

    def _watch_arguments(self, frame: FrameType, event: str, value: Any) -> None:
        for name, (now, before) in self._arguments.items():
            if not self.changed and not is_unchanged(before, now):
                self.changed = self._before.get(frame, self.last), name
        self._before[frame] = self.subject.owner(frame), frame.f_lineno
        if event == "call" and not self._top:
            given = {n: v for n, v in frame.f_locals.items() if not callable(v) and n != "self"}
            given = {n: v for n, v in given.items() if not isinstance(v, np.random.Generator)}
            self._top, self._arguments = frame, {n: (v, copy.deepcopy(v)) for n, v in given.items()}
        elif event == "return" and frame is self._top:
            self._top, self._arguments = None, {}
        self._watch(frame, event, value)

    def _float_error(self, what: str, flags: int) -> None:
        frame: Any = sys._getframe()
        while frame and frame.f_globals is not self.subject.space:
            frame = frame.f_back
        if frame and self.subject.owner(frame):
            place = self.subject.owner(frame), frame.f_lineno
            self.floating.append((place, FLOATING.get(what, "undefined arithmetic")))


def endless(story: Story) -> Finding | None:
    """The loop that was still going round when the code was stopped."""
    unit = story.subject.units.get(story.last[0])
    loops = [
        (story.last[0], node.lineno)
        for node in (ast.walk(unit.tree.root) if unit else ())
        if isinstance(node, (ast.While, ast.For))
        if node.lineno <= story.last[1] <= (node.end_lineno or 0)
        if isinstance(node, ast.While) or _grows_its_own_list(node)
    ]
    if not loops:
        return None
    # Of nested loops, the outermost that goes round often. One that ends has a busy one above it.
    busy = [place for place in loops if story.loops.get(place, 0) > 20]
    return story.subject.finding("endless loop", *(busy or loops)[0])


def certain(story: Story, run: Run) -> Finding | None:
    """A fault whose line needs no search."""
    subject, outcome = story.subject, run.outcome
    if story.changed:
        return subject.finding("changed argument", *story.changed[0], story.changed[1])
    if outcome.error and story.raised:
        place, error = story.raised
        if isinstance(error, NameError) and not isinstance(error, UnboundLocalError):
            return subject.finding("unknown name", *place, error.name or "")
        if "truth value of a" in str(error):
            return subject.finding("if on an array", *place)
    if outcome.value is None and not outcome.error and story.exit[0] and not subject.job.driver:
        returns = list(_returns_at(subject, story.exit))
        if not returns:
            return subject.finding("no return", *story.exit)
        if returns[0].value is None:
            return subject.finding("empty return", *story.exit)
    if _is_not_finite(outcome.value) and story.floating and story.floating[0][1] == "overflow":
        return subject.finding("overflow", *story.floating[0][0])
    return None


def likely(story: Story, run: Run) -> Finding | None:
    """Where a fault came to light. No edit has shown that its cause is elsewhere."""
    subject, outcome = story.subject, run.outcome
    if outcome.error and story.raised:
        place, error = story.raised
        if shapes := re.findall(r"\([\d, ]*\)", str(error)) if "shape" in str(error) else []:
            return subject.finding("shapes", *place, " and ".join(shapes[:2]))
        return subject.finding(ERRORS.get(outcome.error, "error"), *place)
    if _is_not_finite(outcome.value) and story.floating:
        return subject.finding(story.floating[0][1], *story.floating[0][0])
    return None


def _returns_at(subject: Subject, place: Place) -> Iterator[ast.Return]:
    for node in ast.walk(subject.units[place[0]].tree.root):
        if isinstance(node, ast.Return) and node.lineno <= place[1] <= (node.end_lineno or 0):
            yield node


def _grows_its_own_list(loop: ast.For) -> bool:
    return isinstance(loop.iter, ast.Name) and f"{loop.iter.id}.append(" in ast.unparse(loop)


def _is_not_finite(value: Any) -> bool:
    if isinstance(value, (list, tuple, dict)):
        return any(map(_is_not_finite, value.values() if isinstance(value, dict) else value))
    is_float = isinstance(value, (float, np.ndarray)) and np.asarray(value).dtype.kind == "f"
    return bool(is_float and not np.isfinite(value).all())
