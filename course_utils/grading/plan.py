"""What grading starts from. Both are plain data, so they can be sent to another machine."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from course_utils.grading.master import Master
from course_utils.limits import Limits
from course_utils.sandbox.server import Server, Setting
from course_utils.sandbox.watched import Sandbox
from coursekit.replay.floor import Verdicts


@dataclass(frozen=True)
class Plan:
    """All that is needed to grade any submission to one assignment."""

    assignment: str
    masters: list[Master]
    support: dict[str, bytes]
    editable: list[str]  # Support files whose submitted version is the one to use.
    limits: Limits
    setting: Setting
    context: str  # Changes when every exercise must run again.
    fingerprint: str  # Changes when anything does.

    def rehearsed(self, server: Callable[[], Server]) -> "Plan":
        """The plan, knowing which tests the course's own solution fails in the sandbox."""

        def sandbox() -> Sandbox:
            return Sandbox(server(), self.limits, self.support)

        return replace(self, masters=[master.rehearsed(sandbox) for master in self.masters])


@dataclass(frozen=True)
class Submission:
    student: str
    files: dict[str, bytes]
    render: bool = False
    known: dict[str, Verdicts] = field(default_factory=dict)  # Still valid, by notebook.
