"""Commands that talk to Canvas."""

from typing import Annotated

import typer

from course_utils.cli.common import NEEDS_A_PERSON, Assignment, open_course
from course_utils.cli.instructors import Missing
from course_utils.errors import require_extra
from course_utils.wording import count, listed, printable

app = typer.Typer(no_args_is_help=True, rich_markup_mode=None)


@app.callback()
def canvas() -> None:
    """Fetch work from Canvas and return grades, with the access token in CANVAS_TOKEN."""
    require_extra("canvas", "canvasapi")


@app.command()
def pull(
    assignments: Annotated[
        list[str] | None, typer.Argument(help="All that Canvas has, if none is named.")
    ] = None,
) -> None:
    """Fetch the roster, groups, dates and work. Exits with 3 if a file could not be placed."""
    from course_utils.canvas.pull import pull

    course, parts = open_course(), []
    for part in pull(course, course.assignments(assignments) if assignments else []):
        parts.append(part)
        _show([part.headline], part.lists, "Not placed", part.unplaced)
    if steps := [f"`course grade {part.to_grade}`" for part in parts if part.to_grade]:
        print(f"Next: {', '.join(steps)}.")
    raise typer.Exit(NEEDS_A_PERSON if any(part.unplaced for part in parts) else 0)


@app.command()
def push(
    assignment: Assignment,
    zero: Annotated[
        list[Missing] | None, typer.Option(help="Count this as 0. May be repeated.")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Send grades and feedback, after a preview. Exits with 3 if a grade had to be left."""
    from course_utils.canvas.api import Api
    from course_utils.canvas.preview import preview, worded
    from course_utils.canvas.push import push

    course = open_course()
    api = Api(course.settings)
    plan = preview(course, api, course.assignment(assignment), zero or [])
    lines = [
        f"  {student} {each.name}: "
        + (f"{worded(each.old)} -> " if each.old != each.new else "still ")
        + worded(each.new)
        + ", late status None" * each.waive
        + ", with feedback" * bool(each.comment)
        for student, each in plan.changes.items()
        if each.is_needed
    ]
    _show(plan.report.notes + lines, plan.report.lists, "Left alone", plan.left)
    if lines and not (yes or typer.confirm(f"Send this for {count(len(lines), 'student')}?")):
        raise typer.Abort
    done = push(course, api, plan)
    grades = sum(each.old != each.new for each in done.changes.values())
    pages = sum(len(each.pages) for each in done.changes.values() if each.comment)
    sent = f"Sent {count(grades, 'grade')} and {count(pages, 'feedback page')}."
    news = {student: why for student, why in done.left.items() if student not in plan.left}
    _show([sent if lines else "Nothing to send."], {}, "Left alone", news)
    raise typer.Exit(NEEDS_A_PERSON if done.left else 0)


def _show(lines: list[str], lists: dict[str, list[str]], what: str, why: dict[str, str]) -> None:
    lines = lines + [f"{heading}: {listed(names)}" for heading, names in lists.items() if names]
    lines += [f"{what}: {name}: {reason}" for name, reason in why.items()]
    print("\n".join(map(printable, lines)))
