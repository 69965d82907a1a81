"""A notebook of this course: its functions are called in the sandbox, and judged outside it."""

import contextlib
from dataclasses import dataclass, field, replace
from functools import partial

from course_utils.checks.judge import Suite, judge
from course_utils.grading.master import Master, Tested
from course_utils.grading.obstacles import obstacles_in
from course_utils.sandbox.watched import OutOfTime, Sandbox
from coursekit.checks.public import PublicCheck
from coursekit.notebook.cells import Cell
from coursekit.notebook.outline import TEST_PREFIX, Placed
from coursekit.notebook.repair import Repaired
from coursekit.replay.floor import Verdicts, best_verdicts
from coursekit.replay.outputs import Output
from coursekit.replay.program import forgiving
from coursekit.replay.reasons import only_defines
from coursekit.replay.session import Session

UNLEARNED = "it scores well with its training labels shuffled, so it has not learned from them"


@dataclass(frozen=True)
class GuidedMaster(Master):
    suite: Suite
    fresh: dict[str, PublicCheck] = field(default_factory=dict)  # Only a diagnosis needs them.

    @property
    def fingerprints(self) -> dict[str, str]:
        return {name: test.fingerprint for name, test in self.suite.items()}

    @property
    def budget(self) -> float:
        return sum(test.first_job.budget for test in self.suite.values())

    def source_of(self, grade_id: str) -> str:
        return self.outline.slots[grade_id].source

    def is_under(self, test: str, placed: Placed) -> bool:
        return TEST_PREFIX + placed.grade_id == test or not placed.role.is_editable

    def test(
        self, cells: list[Cell], repaired: Repaired, sandbox: Sandbox, known: Verdicts, render: bool
    ) -> Tested:
        limit = int(sandbox.limits.output_kb * 1000)
        session = Session(sandbox.start, forgiving(repaired.mended, self.outline), limit)
        jobs = {name: test.first_job for name, test in self.suite.items()}
        judging = partial(self._judge, only_defines(self.outline.place(cells), self.outline))
        verdicts = best_verdicts(session, cells, self.outline, jobs, judging, known)
        # A first attempt is on the public cases.
        failures = {
            TEST_PREFIX + name: "\n".join(
                [attempt.problem, *(f"{each.error}: {each.detail}" for each in attempt.outcomes)]
            )
            for name, attempt in session.first_attempts.items()
            if verdicts[name].share < 1
        }
        obstacles = obstacles_in(session, failures, slow_cells=True)
        obstacles |= {TEST_PREFIX + n: UNLEARNED for n, each in verdicts.items() if each.referred}
        for name in self.suite:  # The student neither earned these points nor lost them.
            if repaired.cells[repaired.slots[name]].cell.is_given_solved:
                obstacles[TEST_PREFIX + name] = "it was given solved, in a shorter release"
        shown = (self._rendered(repaired, sandbox, limit) if render else session).shown()
        outputs = {
            at: shown.get(p.index, []) for at, p in enumerate(repaired.cells) if p.index >= 0
        }
        scores = {}
        for name, verdict in verdicts.items():
            test = TEST_PREFIX + name
            scores[test] = None if test in obstacles else verdict.points(self.maxima[test])
            outputs[repaired.slots[test]] = [
                Output("stdout", verdict.message or "Right."),
                Output("result", repr(scores[test])),
            ]
        return Tested(scores, outputs, obstacles, verdicts)

    def _judge(
        self, stateless: bool, session: Session, names: list[str], known: Verdicts
    ) -> Verdicts:
        """What a wrong function left behind, as in a cache, must not spoil a second try."""
        with session.twin() as fresh:
            return judge(self.suite, names, session, session if stateless else fresh, known)

    def _rendered(self, repaired: Repaired, sandbox: Sandbox, limit: int) -> Session:
        """Every cell, run for its figures apart from the judging, so that no score can change."""
        program = forgiving(repaired.mended, self.outline, everything=True)
        session = Session(replace(sandbox, spent=0).start, program, limit)
        with session, contextlib.suppress(OutOfTime):
            session.run_steps()
        return session
