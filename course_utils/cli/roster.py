"""Commands for who is in the class, who works together, and which attempt counts."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from course_utils.cli.common import NEEDS_A_PERSON, Assignment, near, open_course
from course_utils.cli.dates import Student
from course_utils.errors import CourseError
from course_utils.wording import count, listed, printable

if TYPE_CHECKING:
    from course_utils.course import Course

app = typer.Typer()


@app.command()
def roster(
    file: Annotated[
        Path | None,
        typer.Argument(
            exists=True,
            dir_okay=False,
            help="A platform's export, or a table of id, name, email, section and group.",
        ),
    ] = None,
    assignment: Annotated[
        list[str] | None, typer.Option(help="The file's groups are for this. May be repeated.")
    ] = None,
    individual: Annotated[
        str, typer.Option(metavar="ASSIGNMENT", help="Grade each student alone on this one.")
    ] = "",
) -> None:
    """Import students, sections and groups, or show them. Exits with 3 if a row was not used."""
    from course_utils.gradebook.groups import save_groups
    from course_utils.term.enrol import class_table

    if (file and individual) or (assignment and not file):
        raise typer.BadParameter("--assignment goes with a file, and --individual with none.")
    course = open_course()
    if file:
        _import(course, file, course.assignments(assignment) if assignment else [])
    elif individual:
        save_groups(course, name := course.assignment(individual), {})
        print(f"{name} is now individual work. Next: `course grade {name}`, if it is collected.")
    elif len(table := class_table(course)) > 1:
        _print_table(table)
        print(f"{count(len(table) - 1, 'student')}.")
    else:
        print("The course has no students yet. `course roster FILE` imports them.")


def _import(course: "Course", file: Path, assignments: list[str]) -> None:
    from course_utils.term.enrol import enrol

    result = enrol(course, file, assignments)
    print(
        f"Read {count(result.students, 'student')} from {near(file)}, {result.source.kind.title}: "
        f"{len(result.added)} added, {len(result.changed)} changed."
    )
    for heading, names in [
        ("Added", result.added),
        ("Not in this file, and kept", result.missing),
        ("Left out, as not students", result.source.left_out),
    ]:
        if names:
            print(f"{heading}: {listed(names)}")
    for student, changes in result.changed.items():
        print(printable(f"Changed: {student}: {', '.join(changes)}"))
    for line in result.groups:
        print(line)
    if result.groups:
        print("A group gets one grade. `course roster --individual ASSIGNMENT` exempts one.")
    for problem in result.source.problems:
        print(printable(f"Not imported: {problem}."))
    print("Next: `course roster` shows the class.")
    raise typer.Exit(NEEDS_A_PERSON if result.source.problems else 0)


@app.command()
def attempt(
    assignment: Assignment,
    student: Student,
    number: Annotated[int | None, typer.Argument(help="Of the attempt that is to count.")] = None,
    latest: Annotated[bool, typer.Option("--latest", help="Let the latest count again.")] = False,
    for_group: Annotated[
        bool, typer.Option("--for-group", help="Make their work count for their whole group.")
    ] = False,
) -> None:
    """List a student's attempts, or choose the one that counts. Nothing is deleted."""
    from course_utils.gradebook.groups import choose_holder, read_groups
    from course_utils.gradebook.people import find_person
    from course_utils.term.attempts import attempts, choose

    if latest and number is not None:
        raise typer.BadParameter("Give either a number or --latest.")
    course = open_course()
    name, person = course.assignment(assignment), find_person(course, student)
    student = person.id if person else student
    group = read_groups(course, name).get(student)
    if for_group and not group:
        raise CourseError(printable(f"{student} is in no group for {name}."))
    has_work = bool(person and attempts(course.path("submitted", name, student)))
    if not has_work and (for_group or not (group and group.holder)):
        raise CourseError(printable(f"Nothing is filed under {student} for {name}."))
    if group and not has_work:
        student = group.holder
    if latest or number is not None:
        choose(course, name, student, number)
    if for_group:
        choose_holder(course, name, student)
    _list_attempts(course, name, student)
    if group and (holder := student if for_group else group.holder):
        print(printable(f"The work of {holder} counts for {group.name}: {listed(group.members)}."))
    if latest or for_group or number is not None:
        print(f"Next: `course grade {name}`.")
    else:
        print(printable(f"`course attempt {name} {student} NUMBER` makes that one count."))


def _list_attempts(course: "Course", assignment: str, student: str) -> None:
    from course_utils.gradebook.lateness import days_late
    from course_utils.gradebook.standings import read_term
    from course_utils.term.attempts import STAMP, attempts
    from course_utils.times import shown

    folder, zone = course.path("submitted", assignment, student), course.settings.zone
    standing = read_term(course, [assignment])[0].students.get(student)
    rows = [["attempt", "handed in", "late", "files", ""]]
    for number, each in enumerate(attempts(folder, zone), 1):
        late = "flagged" if each.origin.late else "-"
        if each.time and standing and standing.deadline:
            days = days_late(each.time, standing.deadline, course.settings)
            late = count(days, "day") if days else "no"
        elif each.origin.late_is_assumed:
            late = "unknown, so flagged"
        names = sorted(path.name for path in each.folder.iterdir() if path.name != STAMP)
        counts = "counts, by your choice" if each.origin.chosen else "counts"
        time = shown(each.time, zone) if each.time else "no time"
        rows.append([str(number), time, late, listed(names, 3), counts * (each.folder == folder)])
    _print_table(rows)


def _print_table(rows: list[list[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows)]
    for row in rows:
        print(printable("  ".join(map(str.ljust, row, widths)).rstrip()))
