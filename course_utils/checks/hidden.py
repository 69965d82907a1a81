"""An exercise's hidden cases, in groups, and what an attempt at them earns."""

from dataclasses import dataclass, replace

from coursekit.checks.attempt import Attempt, Job, Run
from coursekit.checks.key import Key
from coursekit.checks.public import PublicCheck
from coursekit.checks.verdict import Verdict

MAX_MESSAGE = 4000


@dataclass(frozen=True)
class Group:
    """Hidden cases that earn their `share` of the points together or not at all."""

    title: str
    share: float
    cases: range


@dataclass(frozen=True)
class HiddenTest:
    public: PublicCheck
    job: Job
    key: Key
    groups: list[Group]
    reference: str  # The answer and the answers that it calls, for a later exercise's second try.
    fingerprint: str

    @property
    def first_job(self) -> Job:
        """It holds nothing hidden."""
        return self.public.job

    def first_verdict(self, public: Attempt, run: Run) -> Verdict:
        verdict = self._of(public if public.problem else run(self.job))
        if verdict.share == 1:
            return verdict
        checked = self.public.diagnose(public)
        if checked.status == "not attempted" and verdict.share == 0:
            return replace(checked, message=f"Not attempted. {checked.message}".strip())
        if checked.status == "failed":
            text = plain_text(checked.message[:MAX_MESSAGE])
            return replace(checked, share=verdict.share, message=text)
        message = f"Right on the public examples, but not on the hidden ones. {verdict.message}"
        return replace(verdict, message=message)

    def second_verdict(self, run: Run) -> Verdict:
        """With earlier answers put right. Only our own words are used, such as a mistake's hint."""
        verdict = self.verdict(run)
        if verdict.share == 1:
            return verdict
        checked = self.public.examine(run)
        if not checked.attempted and verdict.share == 0:
            return replace(verdict, message="Not attempted.", attempted=False)
        hints = [each.hint for each in self.public.mistakes if each.name == checked.mistake]
        message = " ".join([*hints, verdict.message])
        return replace(verdict, message=message, mistake=checked.mistake)

    def verdict(self, run: Run) -> Verdict:
        """On the hidden cases alone."""
        return self._of(run(self.job))

    def _of(self, attempt: Attempt) -> Verdict:
        """What the student's process says is not repeated once it has seen a hidden case."""
        failed = [g for g in self.groups if not all(self.key.is_right(i, attempt) for i in g.cases)]
        titles = "; ".join(group.title[:1].lower() + group.title[1:] for group in failed)
        why = attempt.problem if attempt.stopped else f"It fails on: {titles}."
        share = max(0.0, round(1 - sum(group.share for group in failed), 9))
        return Verdict(self.job.name, share, why if failed else "")


def plain_text(text: str) -> str:
    """Without lone surrogates, which no file can hold."""
    return text.encode(errors="replace").decode()
