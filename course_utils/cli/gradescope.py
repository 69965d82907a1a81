"""The command that makes an autograder for Gradescope."""

from typing import Annotated

import typer

from course_utils.cli.common import Assignment, build_first, near, open_course

app = typer.Typer()


@app.command()
def gradescope(
    assignment: Assignment,
    require: Annotated[
        list[str] | None,
        typer.Option(metavar="PACKAGE", help="Also install this there. May be repeated."),
    ] = None,
) -> None:
    """Write the Otter autograder zip, for Gradescope or `otter run`."""
    from course_utils.doors.otter.archive import write_autograder
    from course_utils.doors.otter.results import possible

    course = open_course()
    name = course.assignment(assignment)
    build_first(course, [name])
    path, plan = write_autograder(course, name, require or [])
    automatic, manual = possible(plan)
    print(f"Wrote {near(path)}. Keep it private: it holds the hidden tests and the answers.")
    if plan.setting.readable:
        print("Warning: the folders in c.CourseGrader.readable are not in the zip.")
    if manual:
        print(f"It does not score written answers. Mark their {manual:g} points on Gradescope.")
    print(f"Next: upload it to a programming assignment with {automatic:g} autograder points,")
    print(f"or try it with `otter run -a {near(path)} NOTEBOOK`.")
