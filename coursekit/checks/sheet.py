"""The `.checks.json` file that lies beside a notebook."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from coursekit.checks.attempt import Attempt, Job
from coursekit.checks.public import PublicCheck
from coursekit.checks.verdict import Verdict

SUFFIX = ".checks.json"


@dataclass(frozen=True)
class Sheet:
    """A notebook's public checks in order, and the cells that came with it."""

    checks: dict[str, PublicCheck]
    given: list[str]  # The source of each locked cell of imports and helpers.
    demonstrations: frozenset[str]  # The `cell_digest` of each other code cell that we wrote.

    @classmethod
    def read(cls, data: dict[str, Any]) -> "Sheet":
        names = tuple(data["exercises"])
        checks = {name: PublicCheck.read(name, data["exercises"][name], names) for name in names}
        return cls(checks, data["given"], frozenset(data["demonstrations"]))

    @classmethod
    def load(cls, path: Path) -> "Sheet":
        return cls.read(json.loads(path.read_bytes()))

    def examine(self, name: str, run: Callable[[Job], Attempt]) -> Verdict:
        """Check one exercise. A failure is put down to any earlier wrong one that it calls."""
        check = self.checks[name]
        attempt = run(check.job)
        verdict = check.diagnose(attempt)
        if verdict.status == "passed":
            return verdict
        names = list(self.checks)
        called = [self.checks[n] for n in names[: names.index(name)] if n in attempt.reached]
        cause = next((c.job.name for c in called if c.diagnose(run(c.job)).share < 1), None)
        if cause is None:
            return verdict
        message = f"This calls `{cause}`, which does not pass yet. Fix that first."
        return Verdict(name, 0, message, causes=[cause])
