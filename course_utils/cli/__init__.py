"""The `course` command. Commands only parse and print, and import their work when they run."""

import atexit
import gc
import sys

import typer

from course_utils.cli import (
    authors,
    canvas,
    dates,
    exams,
    gradescope,
    grading,
    instructors,
    learners,
    marking,
    roster,
    site,
)
from course_utils.errors import CourseError

app = typer.Typer(
    help="An auto-graded machine-learning course. Run these in a course directory.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for group in (
    learners,
    site,
    instructors,
    roster,
    dates,
    grading,
    marking,
    exams,
    gradescope,
    authors,
):
    app.registered_commands += group.app.registered_commands
app.add_typer(canvas.app, name="canvas")


def main() -> None:
    # jsonschema spends a second building this grammar of IRIs, which no notebook schema uses.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    # Most objects are made by imports and never die, so looking for garbage among them is wasted.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        app()
    except (CourseError, OSError) as error:
        sys.exit(f"Error: {error}")
