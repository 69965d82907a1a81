"""The plain records that flow through grading: a plan and a submission in, a result out."""

from dataclasses import dataclass, field
from typing import Any

from course_utils.checks.judge import Suite, Verdict
from course_utils.limits import Limits
from course_utils.sandbox.server import Setting
from coursekit.checks.sheet import Sheet

RawCell = dict[str, Any]  # A cell as it stands in a notebook's JSON, with its source as one string.


@dataclass(frozen=True)
class Master:
    """One notebook of an assignment. `sheet` and `suite` are empty for an ordinary nbgrader one."""

    name: str
    metadata: dict[str, Any]
    cells: list[RawCell]  # As the gradebook records them: stubs, and hidden tests.
    released: dict[str, str]  # The source that students got, by grade id.
    solved: list[RawCell]
    sheet: Sheet | None = None
    suite: Suite = field(default_factory=dict)
    broken: frozenset[str] = frozenset()  # Tests that the master's own solution fails.


@dataclass(frozen=True)
class Plan:
    """All that is needed to grade any submission to one assignment, on any machine."""

    assignment: str
    masters: list[Master]
    support: dict[str, bytes]
    editable: list[str]  # Support files whose submitted version is the one to use.
    limits: Limits
    setting: Setting
    context: str  # Changes when every exercise must run again.
    fingerprint: str  # Changes when anything does.


@dataclass(frozen=True)
class Submission:
    student: str
    files: dict[str, bytes]
    render: bool = False
    known: dict[str, dict[str, Verdict]] = field(default_factory=dict)  # Still valid, by notebook.


@dataclass(frozen=True)
class Marked:
    """One notebook's result. A score of None is for a person to give."""

    notebook: bytes | None  # None if it was not handed in.
    scores: dict[str, float | None]
    blank: list[str]
    answers: dict[str, str]  # A digest of each answer, to tell when a mark needs another look.
    verdicts: dict[str, Verdict]
    unscored: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Result:
    notebooks: dict[str, Marked] = field(default_factory=dict)
    repairs: list[str] = field(default_factory=list)
    set_aside: str = ""


class SetAside(Exception):
    """The grader cannot tell what this submission earns. The message is for the instructor."""


def role(cell: RawCell) -> dict[str, Any]:
    """A cell's nbgrader metadata."""
    return cell["metadata"].get("nbgrader", {})


def is_test(cell: RawCell) -> bool:
    graded = role(cell).get("grade") and not role(cell).get("solution")
    return bool(graded and cell["cell_type"] == "code")
