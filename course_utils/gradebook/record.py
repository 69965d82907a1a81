"""What a student's grade rests on, besides nbgrader's own rows. It is stored with them."""

import json
from dataclasses import dataclass, field, replace
from typing import Any

from course_utils.gradebook.origin import Origin
from course_utils.grading.plan import Plan
from course_utils.grading.result import Result
from coursekit.checks.verdict import Verdict
from coursekit.replay.floor import Verdicts


@dataclass(frozen=True)
class Record:
    """One student's last grading on one assignment."""

    submission: str = ""  # A digest of the files.
    origin: Origin = field(default_factory=Origin)
    plan: str = ""
    context: str = ""
    rendered: bool = False
    set_aside: str = ""
    retry: bool = False
    repairs: list[str] = field(default_factory=list)
    # Each of these is by notebook, then by exercise or grade id.
    tests: dict[str, dict[str, str]] = field(default_factory=dict)
    verdicts: dict[str, Verdicts] = field(default_factory=dict)
    obstacles: dict[str, dict[str, str]] = field(default_factory=dict)
    work: dict[str, dict[str, str]] = field(default_factory=dict)  # What any marks are about.

    def after(
        self, plan: Plan, submission: str, origin: Origin, rendered: bool, result: Result
    ) -> "Record":
        """The record that takes this one's place. Marks outlast work that is set aside."""
        notebooks = result.notebooks.items()
        return Record(
            submission,
            origin,
            plan.fingerprint,
            plan.context,
            rendered,
            result.set_aside,
            result.retry,
            result.repairs,
            {master.name: master.fingerprints for master in plan.masters},
            {name: each.verdicts for name, each in notebooks},
            {name: each.obstacles for name, each in notebooks},
            self.work | {name: each.work for name, each in notebooks},
        )

    def still_valid(self, plan: Plan, submission: str) -> dict[str, Verdicts]:
        """The verdicts that a change to the course has not touched."""
        if (submission, plan.context) != (self.submission, self.context):
            return {}
        valid: dict[str, Verdicts] = {}
        for master in plan.masters:
            kept = valid[master.name] = {}
            old, new = self.tests.get(master.name, {}), master.fingerprints
            for at, name in enumerate(() if self.obstacles.get(master.name) else new):
                verdict = self.verdicts.get(master.name, {}).get(name)
                if verdict and old.get(name) == new[name]:
                    # A second try depends on which exercises come earlier, and which are right.
                    same_earlier = list(new)[:at] == list(old)[:at]
                    settled = not verdict.attempted or verdict.is_clean
                    if settled or (same_earlier and set(verdict.calls) <= set(kept)):
                        kept[name] = verdict
        return valid

    def to_json(self) -> str:
        return json.dumps(self, default=vars)

    @classmethod
    def read(cls, data: dict[str, Any]) -> "Record":
        verdicts = {
            notebook: {name: Verdict(**verdict | {"name": name}) for name, verdict in each.items()}
            for notebook, each in data["verdicts"].items()
        }
        return replace(cls(**data), verdicts=verdicts, origin=Origin(**data["origin"]))
