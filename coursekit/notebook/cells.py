"""The cells of a saved notebook, whichever editor saved it."""

import json
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Any

from coursekit.notebook.code import cell_digest

MAX_CELLS = 5000
MAX_CODE_CHARACTERS = 2_000_000
GIVEN_SOLVED = "# Given: you do not have to write this one. Read it, and run the cell."

RawCell = dict[str, Any]  # A cell as it stands in a notebook's JSON.


class Unreadable(Exception):
    """The file is not a notebook, or is past a limit."""


class Role(StrEnum):
    """What nbgrader's metadata makes of a cell. Text and demonstrations are `PLAIN`."""

    PLAIN = "plain"
    GIVEN = "given"  # Read-only.
    ANSWER = "answer"  # Code that tests grade.
    TEST = "test"
    WRITTEN = "written"  # An answer that a person marks, in Markdown or code.
    TASK = "task"  # Instructions for work, done in any cell, that a person marks.

    @classmethod
    def of(cls, flags: dict[str, Any], kind: str) -> "Role":
        if flags.get("solution"):
            return cls.WRITTEN if flags.get("grade") else cls.ANSWER
        if flags.get("grade") or flags.get("task"):
            return cls.TEST if flags.get("grade") and kind == "code" else cls.TASK
        return cls.GIVEN if flags.get("grade_id") else cls.PLAIN

    @property
    def is_editable(self) -> bool:
        return self in (Role.ANSWER, Role.WRITTEN)

    @property
    def has_points(self) -> bool:
        return self in (Role.TEST, Role.WRITTEN, Role.TASK)


@dataclass(frozen=True)
class Cell:
    kind: str  # "code", "markdown" or "raw"
    source: str
    id: str = ""
    grade_id: str = ""
    role: Role = Role.PLAIN
    attachments: dict[str, Any] = field(default_factory=dict, compare=False)  # Pasted pictures.
    tags: tuple[str, ...] = field(default=(), compare=False)

    @classmethod
    def read(cls, raw: RawCell) -> "Cell":
        text = "".join(raw.get("source") or raw.get("input") or "")
        metadata = _mapping(raw.get("metadata"))
        flags, kind = _mapping(metadata.get("nbgrader")), raw.get("cell_type")
        kind = kind if kind in ("code", "raw") else "markdown"
        return cls(
            kind,
            text.replace("\r\n", "\n").encode(errors="replace").decode(),
            str(raw.get("id") or metadata.get("id") or ""),
            str(flags.get("grade_id") or ""),
            Role.of(flags, kind),
            _mapping(raw.get("attachments")),
            tuple(map(str, tags)) if isinstance(tags := metadata.get("tags"), list) else (),
        )

    @property
    def is_code(self) -> bool:
        return self.kind == "code"

    @property
    def is_given_solved(self) -> bool:
        """Whether it is an exercise that a shorter lab gave. Its text outlasts its metadata."""
        return GIVEN_SOLVED in self.source

    @cached_property
    def digest(self) -> str:
        return cell_digest(self.source)


def read_cells(data: bytes) -> list[Cell]:
    """Outputs are not read, and metadata may break the schema freely."""
    try:
        notebook = json.loads(data)
    except (ValueError, RecursionError) as error:
        kind = "a PDF" if data.startswith(b"%PDF") else "cut short, or not a notebook"
        raise Unreadable(f"it is {kind if data else 'empty'}") from error
    try:
        sheets = [notebook] if "cells" in notebook else notebook["worksheets"]
        cells = [Cell.read(cell) for sheet in sheets for cell in sheet["cells"]]
    except (KeyError, TypeError, AttributeError) as error:
        raise Unreadable("it is JSON, but not a notebook") from error
    if len(cells) > MAX_CELLS:
        raise Unreadable(f"it has more than the limit of {MAX_CELLS:,} cells")
    if sum(len(cell.source) for cell in cells if cell.is_code) > MAX_CODE_CHARACTERS:
        raise Unreadable(
            f"it has more than the limit of {MAX_CODE_CHARACTERS:,} characters of code"
        )
    return cells


def _mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
