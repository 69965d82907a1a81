"""What was graded, against what, and what was found. The points are in the gradebook alone."""

import json
from dataclasses import dataclass, field
from pathlib import Path

from course_utils import files
from course_utils.course import Course
from course_utils.grading.records import Plan, Result
from coursekit.checks.verdict import Verdict


@dataclass(frozen=True)
class Receipt:
    """It is written last, so a run that was killed does that submission again."""

    submission: str = ""
    plan: str = ""
    context: str = ""
    rendered: bool = False
    set_aside: str = ""
    repairs: list[str] = field(default_factory=list)
    unscored: list[str] = field(default_factory=list)  # Broken tests that a person must mark.
    # Each of these is by notebook, then by exercise or grade id.
    tests: dict[str, dict[str, str]] = field(default_factory=dict)
    verdicts: dict[str, dict[str, Verdict]] = field(default_factory=dict)
    answers: dict[str, dict[str, str]] = field(default_factory=dict)

    @classmethod
    def of(
        cls, plan: Plan, submission: str, rendered: bool, result: Result, old: "Receipt"
    ) -> "Receipt":
        marked = result.notebooks
        return cls(
            submission,
            plan.fingerprint,
            plan.context,
            rendered,
            result.set_aside,
            result.repairs,
            [f"{name}, {test}" for name, notebook in marked.items() for test in notebook.unscored],
            {
                m.name: {name: test.fingerprint for name, test in m.suite.items()}
                for m in plan.masters
            },
            {name: notebook.verdicts for name, notebook in marked.items()},
            old.answers | {name: notebook.answers for name, notebook in marked.items()},
        )

    def still_valid(self, plan: Plan, submission: str) -> dict[str, dict[str, Verdict]]:
        """The verdicts that a change to the course has not touched."""
        if (submission, plan.context) != (self.submission, self.context):
            return {}
        valid: dict[str, dict[str, Verdict]] = {}
        for master in plan.masters:
            kept = valid[master.name] = {}
            old = self.tests.get(master.name, {})
            for at, (name, test) in enumerate(master.suite.items()):
                verdict = self.verdicts.get(master.name, {}).get(name)
                if verdict and old.get(name) == test.fingerprint:
                    # A second try depends on which exercises come earlier, and which are right.
                    settled = not verdict.attempted or (verdict.share == 1 and not verdict.causes)
                    same_earlier = list(master.suite)[:at] == list(old)[:at]
                    if settled or (same_earlier and set(verdict.calls) <= set(kept)):
                        kept[name] = verdict
        return valid


def folder_of(course: Course, assignment: str) -> Path:
    """Outside each student's own folder, all of which nbgrader copies into their feedback."""
    return course.root / course.directory.autograded_directory / ".receipts" / assignment


def read(course: Course, assignment: str, student: str) -> Receipt:
    try:
        data = json.loads((folder_of(course, assignment) / f"{student}.json").read_bytes())
    except (FileNotFoundError, ValueError):
        return Receipt()
    verdicts = {
        notebook: {name: Verdict(**verdict) for name, verdict in each.items()}
        for notebook, each in data["verdicts"].items()
    }
    return Receipt(**data | {"verdicts": verdicts})


def write(course: Course, assignment: str, student: str, receipt: Receipt) -> None:
    text = json.dumps(receipt, default=vars)
    files.write(folder_of(course, assignment) / f"{student}.json", text)
