"""Arguments and wording that several commands share."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from course_utils.course import Course

NEEDS_A_PERSON = 3  # The exit status. 1 is an error, and 2 a mistyped command.
Assignment = Annotated[str, typer.Argument(help="Its name, such as 03-regression, or just 03.")]
Assignments = Annotated[list[str] | None, typer.Argument(help="All of them if none is named.")]


def open_course() -> "Course":
    from course_utils.course import Course

    return Course.open()


def build_first(course: "Course", assignments: list[str]) -> None:
    """For a command that uses what `course build` writes."""
    from course_utils.authoring import current

    current.build_first(course, assignments, print)


def near(path: Path) -> str:
    """A path as the person would type it from where they are."""
    return os.path.relpath(path) if path.is_relative_to(Path.cwd()) else str(path)
