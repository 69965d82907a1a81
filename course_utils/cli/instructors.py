"""Commands for running a term."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from course_utils.cli.common import (
    NEEDS_A_PERSON,
    Assignment,
    Assignments,
    build_first,
    near,
    open_course,
)
from course_utils.errors import CourseError
from course_utils.wording import count, listed, printable

app = typer.Typer()
Roster = Annotated[
    Path | None,
    typer.Option(exists=True, dir_okay=False, help="The platform's own gradebook file."),
]


class Platform(StrEnum):
    canvas = "canvas"
    moodle = "moodle"
    blackboard = "blackboard"
    gradescope = "gradescope"
    plain = "plain"


class Format(StrEnum):
    csv = "csv"
    canvas = "canvas"
    moodle = "moodle"
    blackboard = "blackboard"
    term = "term"
    details = "details"


class Missing(StrEnum):
    absent = "absent"
    set_aside = "set-aside"
    unmarked = "unmarked"


@app.command()
def init(
    directory: Path,
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="ASSIGNMENT", help="Take just this one. May be repeated."),
    ] = None,
) -> None:
    """Make a ready course, with a new secret, in a new directory."""
    from course_utils.term.setup import init

    names = init(directory, only)
    print(
        f"Made a course of {count(len(names), 'assignment')} in {directory}. "
        "It holds the answers: keep it private."
    )
    print(f"Next, in that directory: `course handout {names[0]}` makes the zip that students get.")


@app.command()
def handout(assignments: Assignments = None) -> None:
    """Zip what students get: the notebook, its checks and the kit."""
    from course_utils.authoring.current import refuse_outdated
    from course_utils.term.handout import write_handout

    course = open_course()
    names = course.assignments(assignments)
    refuse_outdated(course, names)
    build_first(course, names)
    for name in names:
        print("Wrote", near(write_handout(course, name)))
    print("Next: post it for students, and `course collect` what they hand in.")


@app.command()
def collect(
    assignment: Assignment,
    download: Annotated[Path, typer.Argument(exists=True, help="A zip or a folder.")],
    platform: Annotated[
        Platform | None, typer.Option(help="Recognised from the names if not given.")
    ] = None,
    roster: Annotated[
        Path | None,
        typer.Option(
            exists=True,
            dir_okay=False,
            help="Moodle's grading worksheet, or any file that `course roster` takes.",
        ),
    ] = None,
    timezone: Annotated[
        str,
        typer.Option(help="Of times that name none, as in Europe/Berlin. By default the course's."),
    ] = "",
) -> None:
    """Unpack a platform's download into submitted/. Exits with 3 if a file could not be placed."""
    from course_utils.term.collect import collect

    course = open_course()
    name = course.assignment(assignment)
    result = collect(course, name, download, platform or "", roster, timezone)
    counts = ", ".join(f"{len(students)} {what}" for what, students in result.outcomes.items())
    print(f"Collected {name} from a {result.platform} download: {counts or 'nothing'}.")
    for heading, students in result.lists.items():
        if students:
            print(f"{heading}: {listed(students)}")
    for file, reason in result.unplaced.items():
        print(printable(f"Not placed: {file}: {reason}"))
    if not counts:
        why = "The reasons are above." if result.unplaced else "Is it the right download?"
        raise CourseError(f"Nobody's work was taken from {download}. {why}")
    print(f"Next: `course grade {name}`.")
    raise typer.Exit(NEEDS_A_PERSON if result.unplaced else 0)


@app.command()
def feedback(assignment: Assignment) -> None:
    """Write a page for each student under feedback/, and a zip for the platform."""
    from course_utils.term.feedback import write_feedback

    course = open_course()
    print("\n".join(write_feedback(course, course.assignment(assignment)).lines(near)))


@app.command()
def report(assignment: Assignment) -> None:
    """Write the class report: scores, common mistakes, and who needs attention."""
    from course_utils.term.report import write_report

    course = open_course()
    print(
        f"Wrote {near(write_report(course, course.assignment(assignment)))}. Open it in a browser."
    )


@app.command()
def export(
    to: Annotated[Path, typer.Option(dir_okay=False, help="The file to write.")],
    assignments: Annotated[
        list[str] | None, typer.Argument(help="All that are graded, if none is named.")
    ] = None,
    format: Annotated[Format, typer.Option()] = Format.csv,
    roster: Roster = None,
    column: Annotated[
        str, typer.Option(help="The roster's column, if not named like the assignment.")
    ] = "",
    zero: Annotated[
        list[Missing] | None, typer.Option(help="Count this as 0. May be repeated.")
    ] = None,
) -> None:
    """Write grades for upload. Work with no grade is left blank unless --zero says otherwise."""
    from course_utils.term.export import export

    course = open_course()
    names = course.assignments(assignments) if assignments else None
    result = export(course, names, format, to, roster, zero or [], column)
    written = count(result.rows, "row") if result.rows else count(len(result.sent), "grade")
    print(
        f"Wrote {written} to {to}.",
        *map(printable, result.notes),
        sep="\n",
    )
    for heading, students in result.lists.items():
        if students:
            print(f"{heading}: {listed(students)}")
