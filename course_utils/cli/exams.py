"""The command that sets a quiz or an exam."""

import re
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from course_utils.cli.common import near, open_course
from course_utils.wording import count

if TYPE_CHECKING:
    from course_utils.exams.plan import Entry

app = typer.Typer()
Format = StrEnum("Format", "paper canvas moodle")
Page = StrEnum("Page", "a4 letter")
NEXT = {
    "paper": "print papers/, and keep keys/ to yourself.",
    "canvas": "in Canvas, Settings > Import Course Content > QTI .zip file, with canvas.zip.",
    "moodle": "in Moodle, Question bank > Import > Moodle XML format, with moodle.xml. Then give a "
    "quiz one random question from each category, with the marks that its name says.",
}


@app.command()
def exam(
    assignments: Annotated[list[str], typer.Argument(help="Those whose topics it covers.")],
    minutes: Annotated[
        int | None,
        typer.Option(min=1, help="Its length. Unasked, half of the problems, up to about an hour."),
    ] = None,
    versions: Annotated[int | None, typer.Option(min=1, help="How many. One, unasked.")] = None,
    roster: Annotated[bool, typer.Option("--roster", help="A version for each student.")] = False,
    title: Annotated[str, typer.Option(help="Another title gives other numbers.")] = "Exam",
    form: Annotated[Format, typer.Option("--format")] = Format.paper,
    page: Annotated[Page, typer.Option(help="The size of the paper.")] = Page.a4,
    swap: Annotated[
        list[str] | None,
        typer.Option(metavar="OLD[=NEW]", help="Replace a problem. It may be given several times."),
    ] = None,
    plan: Annotated[
        bool, typer.Option("--plan", help="Show its problems and the others, and write nothing.")
    ] = False,
    to: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="The folder to write, in place of exams/TITLE."),
    ] = None,
) -> None:
    """Write a quiz or an exam, with other numbers in each version, and its keys."""
    from course_utils.exams import request
    from course_utils.made_folder import MadeFolder

    course = open_course()
    names = course.assignments(assignments)
    bank, faults = request.bank_of(course, names)
    for fault in faults:
        print(f"Left out of {fault}.")
    request.refuse_empty(bank, names)
    made = request.plan_exam(course, bank, title, minutes, swap or [])
    takers = request.versions_for(course, versions, roster)
    print(f"{made.title}: {count(len(made.entries), 'problem')}, {count(made.minutes, 'minute')}.")
    _show(made.entries, numbered=True)
    if plan:
        print("Not used:")
        _show([entry for entry in bank if entry not in made.entries], numbered=False)
        print("Next: add --swap OLD or --swap OLD=NEW to change one, or drop --plan to write it.")
        return
    place = to or course.root / "exams" / (re.sub(r"\W+", "-", title.lower()).strip("-") or "exam")
    folder = MadeFolder.checked(course, place, "exam")
    size = "us-letter" if page is Page.letter else "a4"
    request.write_exam(folder, made, takers, form.value, size)
    print(f"Wrote {count(len(takers), 'version')} to {near(folder.path)}.\nNext: {NEXT[form]}")


def _show(entries: list["Entry"], numbered: bool) -> None:
    width = max((len(entry.name) for entry in entries), default=0)
    for at, entry in enumerate(entries, 1):
        each, number = entry.problem, at if numbered else ""
        kind = f"{each.minutes} min  {each.level:6}  {each.skill:9}"
        print(f"{number:>4}  {entry.name:{width}}  {kind}  {each.topic}")
