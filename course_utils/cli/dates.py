"""Commands for due dates, the exceptions to them, and where the term stands."""

from typing import TYPE_CHECKING, Annotated

import typer

from course_utils.cli.common import Assignment, open_course
from course_utils.errors import CourseError
from course_utils.wording import count, listed, printable

if TYPE_CHECKING:
    from course_utils.course import Course

app = typer.Typer()
Student = Annotated[
    str, typer.Argument(help="Any id of theirs, their email address or their name.")
]
Time = Annotated[
    str, typer.Argument(help='Such as "2027-01-15 23:59", in the course\'s time zone.')
]


@app.command()
def due(assignment: Assignment, time: Time) -> None:
    """Set a due date. It may be changed at any time, with no regrade."""
    from course_utils.gradebook.decisions import set_due
    from course_utils.times import read_time, shown

    course = open_course()
    name, zone = course.assignment(assignment), course.settings.zone
    set_due(course, name, moment := read_time(time, zone))
    print(f"{name} is due on {shown(moment, zone)}. Next: `course handout {name}`.")


@app.command()
def extend(
    assignment: Assignment,
    student: Student,
    days: Annotated[
        float | None, typer.Option(min=0, max=1000, help="In all. 0 withdraws it.")
    ] = None,
    until: Annotated[str, typer.Option(metavar="TIME", help="In place of --days.")] = "",
) -> None:
    """Give one student longer for one assignment, before or after they hand it in."""
    from course_utils.gradebook import decisions
    from course_utils.gradebook.standings import read_term
    from course_utils.times import read_time, shown

    if (days is None) == (not until):
        raise typer.BadParameter("Give either --days or --until.")
    course = open_course()
    name, zone, student = course.assignment(assignment), course.settings.zone, _id(course, student)
    decisions.extend(course, name, student, days or 0, read_time(until, zone) if until else None)
    each = read_term(course, [name])[0].students.get(student)
    given = f"until {until}" if until else f"{days:g} more days"
    ends = f", to {shown(each.deadline, zone)}" if each and each.deadline else ""
    print(printable(f"{student} now has {given} for {name}{ends}."))
    if each and each.group:
        print(printable(f"The group {each.group.name} has the latest of its members' deadlines."))
    if each and each.held and each.days_late is None and each.has_scores and (days or until):
        decisions.set_days_late(course, name, each.holder, 0, each.record.submission)
        print("Their work is flagged late and has no time, so it now counts as on time.")


@app.command()
def accommodate(
    student: Student,
    days: Annotated[float, typer.Option(min=0, max=1000, help="0 withdraws it.")],
) -> None:
    """Give one student longer for every assignment. An extension comes on top."""
    from course_utils.gradebook import people

    course = open_course()
    people.accommodate(course, student := _id(course, student), days)
    print(printable(f"{student} now has {days:g} more days for every assignment."))


@app.command()
def excuse(
    assignment: Assignment,
    student: Student,
    undo: Annotated[bool, typer.Option("--undo", help="Count it again.")] = False,
) -> None:
    """Leave one assignment out of a student's total."""
    from course_utils.gradebook import decisions

    course = open_course()
    name, student = course.assignment(assignment), _id(course, student)
    decisions.excuse(course, name, student, not undo)
    print(printable(f"{student} is {'no longer ' * undo}excused from {name}."))


@app.command()
def late(
    assignment: Assignment,
    days: Annotated[int, typer.Option(min=0, max=1000, help="Past their own deadline.")],
    students: Annotated[
        list[str] | None, typer.Argument(help="If none is named, all whose time is unknown.")
    ] = None,
) -> None:
    """Say how late some work was, as when Canvas flags it and gives no time."""
    from course_utils.gradebook.decisions import set_days_late
    from course_utils.gradebook.standings import read_term

    course = open_course()
    name = course.assignment(assignment)
    everyone = read_term(course, [name])[0].students
    unknown = [s for s, each in everyone.items() if each.held and each.days_late is None]
    chosen = [_id(course, student) for student in students or []] or unknown
    if ungraded := [s for s in chosen if s not in everyone or not everyone[s].has_scores]:
        raise CourseError(f"{listed(ungraded)} has no graded work for {name}. Grade it first.")
    for holder, files in {
        everyone[s].holder: everyone[s].record.submission for s in chosen
    }.items():
        set_days_late(course, name, holder, days, files)
    print(f"Counted as {count(days, 'day')} late on {name}: {listed(chosen) or 'nobody'}.")


@app.command()
def status(
    student: Annotated[
        str, typer.Argument(help="For how each of one student's grades came about.")
    ] = "",
) -> None:
    """Show where each assignment stands, and the next command for it."""
    from course_utils.term.status import of_course, of_student

    course = open_course()
    lines = of_student(course, _id(course, student)) if student else of_course(course)
    print("\n".join(map(printable, lines)))


def _id(course: "Course", wanted: str) -> str:
    from course_utils.gradebook.people import find_person

    if person := find_person(course, wanted):
        return person.id
    print(printable(f"Note: {wanted} is new, and there is no roster to check the spelling by."))
    return wanted
