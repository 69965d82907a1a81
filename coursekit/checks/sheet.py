"""The `.checks.json` file that lies beside a notebook: its checks, outline and problems."""

import functools
import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from coursekit.checks.attempt import Run
from coursekit.checks.public import PublicCheck
from coursekit.checks.scored import ScoredCheck
from coursekit.checks.verdict import Verdict
from coursekit.notebook.cells import Cell, Role, Unreadable
from coursekit.notebook.outline import TEST_PREFIX, Outline

SUFFIX = ".checks.json"
FORMAT = 2


Check = PublicCheck | ScoredCheck


class Checks(Mapping[str, Check]):
    """Each is read when it is first used, since one whose cases hold tables imports pandas."""

    def __init__(self, names: list[str], read: Callable[[str], Check]) -> None:
        self.names, self.read = names, functools.cache(read)

    def __getitem__(self, name: str) -> Check:
        return self.read(name)

    def __contains__(self, name: object) -> bool:
        return name in self.names

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __len__(self) -> int:
        return len(self.names)


@dataclass(frozen=True)
class Sheet:
    checks: Mapping[str, Check]
    outline: Outline
    practice: str = ""  # Its problems by hand, packed for `coursekit.practice`.

    @staticmethod
    def data(released: list[Cell], exercises: dict[str, Any]) -> dict[str, Any]:
        """What the file holds."""
        cells = [[c.kind, c.source, c.id, c.grade_id, c.role] for c in released]
        return {"format": FORMAT, "cells": cells, "exercises": exercises}

    @classmethod
    def load(cls, path: Path) -> "Sheet":
        try:
            data = json.loads(path.read_bytes())
        except ValueError as error:
            raise Unreadable(f"{path.name}, which came with it, is cut short") from error
        if data.get("format", 1) > FORMAT:
            raise Unreadable(f"{path.name} is newer than this copy of coursekit")
        cells = [Cell(*fields, Role(role)) for *fields, role in data.get("cells", [])]  # type: ignore[call-arg]
        # An exercise that is given solved may still use what a later one forbids.
        names = (*data["exercises"], *(c.grade_id for c in cells if c.is_given_solved))
        folder = path.parent.absolute()

        def read(name: str) -> Check:
            if "ladder" in (entry := data["exercises"][name]):
                return ScoredCheck.read(name, entry, names, folder)
            return PublicCheck.read(name, entry, names)

        checks = Checks(list(data["exercises"]), read)
        outline = Outline(cells) if "format" in data else _outline_of_format_1(data)
        return cls(checks, outline, data.get("practice", {}).get("problems", ""))

    def examine(self, name: str, run: Run) -> Verdict:
        """Check one exercise. A failure is put down to any earlier wrong one that it calls."""
        verdict = self.checks[name].examine(run)
        if verdict.status == "passed":
            return verdict
        names = list(self.checks)
        called = [other for other in names[: names.index(name)] if other in verdict.calls]
        cause = next((other for other in called if self.checks[other].examine(run).share < 1), None)
        if cause is None:
            return verdict
        message = f"This calls `{cause}`, which does not pass yet. Fix that first."
        return Verdict(name, 0, message, causes=[cause])


def _outline_of_format_1(data: dict[str, Any]) -> Outline:
    """It has the given code, the exercises' names and the demonstrations' digests, and no text."""
    cells = [Cell("code", s, "", f"given {n}", Role.GIVEN) for n, s in enumerate(data["given"])]
    for name in data["exercises"]:
        test = TEST_PREFIX + name
        cells.append(Cell("code", "", name, name, Role.ANSWER))
        cells.append(Cell("code", f'check("{name}")', test, test, Role.TEST))
    answers = {name: f"def {name}" for name in data["exercises"]}
    return Outline(cells, answers, frozenset([*data["demonstrations"], cells[0].digest]))
