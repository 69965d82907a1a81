"""`course feedback`: a page for each student. It is built from what they may see, not filtered."""

import contextlib
import secrets
import shutil
from dataclasses import dataclass, field
from pathlib import Path

from course_utils import files
from course_utils.course import Course
from course_utils.gradebook.standing import Standing, Standings
from course_utils.gradebook.standings import read_standings
from course_utils.grading.intake import find_notebooks, read_folder
from course_utils.grading.master import Master
from course_utils.grading.result import SetAside
from course_utils.grading.submission import as_marked
from course_utils.term.pages import TEMPLATES
from course_utils.term.planning import ordinary_master
from coursekit.notebook.cells import Cell, Role
from coursekit.notebook.outline import TEST_PREFIX
from coursekit.notebook.repair import repair


@dataclass
class Item:
    """An answer and its marks, or a test that has no answer cell of its own."""

    name: str
    work: str = ""
    is_code: bool = True
    score: float | None = None
    maximum: float | None = None
    message: str = ""
    mistake: str = ""
    comments: list[str] = field(default_factory=list)


@dataclass
class Written:
    pages: int = 0
    unmarked: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    archive: Path | None = None


def write_feedback(course: Course, assignment: str) -> Written:
    standings, result = read_standings(course, assignment), Written()
    uploads: dict[str, Path] = {}
    masters: list[Master] = [
        ordinary_master(course, assignment, p) for p in course.masters(assignment)
    ]
    limits = course.settings.limits_for(assignment)
    for student, standing in standings.students.items():
        folder = course.path("feedback", assignment, student)
        if not standing.has_scores:
            shutil.rmtree(folder, ignore_errors=True)  # A page on an earlier attempt would mislead.
            result.skipped += [student] * (standing.status not in ("absent", "excused"))
            continue
        handed_in, found = {}, None
        with contextlib.suppress(SetAside, OSError):  # The page can do without their code.
            work = course.path("submitted", assignment, standing.holder)
            handed_in = read_folder(work, limits, course.directory.ignore)
            found = {name: cells for name, (_, cells) in find_notebooks(handed_in, masters).items()}
        pages = {
            f"{m.name}.html": _page(
                standings, standing, m, [] if found is None else found.get(m.name)
            )
            for m in masters
        }
        # `nbgrader release_feedback` needs both files, even for work that came another way.
        # It names the released page after the secret, so a stand-in must not be guessable.
        stand_ins = {"timestamp.txt": "none", "submission_secret.txt": secrets.token_hex()}
        extras = {name: handed_in.get(name, text.encode()) for name, text in stand_ins.items()}
        files.write_folder(folder, pages | extras)
        result.pages += len(pages)
        result.unmarked += [student] * (standing.status == "unmarked")
        if standing.origin.platform:
            prefix = standing.origin.reply_to or f"{student}/"
            uploads |= {f"{prefix}feedback-{name}": folder / name for name in pages}
    if uploads:
        result.archive = course.root / course.directory.feedback_directory / f"{assignment}.zip"
        files.write_zip(
            result.archive, ((name, path.read_bytes()) for name, path in uploads.items())
        )
    return result


def _page(
    standings: Standings, standing: Standing, master: Master, cells: list[Cell] | None
) -> bytes:
    """`cells` is None for a notebook that was not handed in."""
    repaired = repair(cells or [], master.outline)
    answers, places = as_marked(repaired, []) if cells else {}, set(repaired.slots.values())
    added = [p.cell for at, p in enumerate(repaired.cells) if p.is_own and at not in places]
    page = TEMPLATES.get_template("feedback.html").render(
        standings=standings,
        standing=standing,
        notebook=master.name,
        items=[] if cells is None else _items(standings, standing, master, answers),
        added=[cell.source for cell in added if cell.is_code],
    )
    return page.encode()


def _items(
    standings: Standings, standing: Standing, master: Master, answers: dict[str, Cell]
) -> list[Item]:
    verdicts = standing.record.verdicts.get(master.name, {})
    items: dict[str, Item] = {}
    for grade_id, slot in master.outline.slots.items():
        key = master.name, grade_id
        if key not in standings.maxima and not slot.role.is_editable:
            continue
        answer = grade_id.removeprefix(TEST_PREFIX)
        name = answer if slot.role is Role.TEST and answer in items else grade_id
        item = items.setdefault(name, Item(name))
        if grade_id in answers:
            item.work, item.is_code = answers[grade_id].source, slot.is_code
        if key in standings.maxima:
            item.score, item.maximum = standing.scores.get(key), standings.maxima[key]
        if name in verdicts:
            item.message, item.mistake = verdicts[name].message, verdicts[name].mistake
        item.comments += filter(None, [standing.comments.get(key)])
    return list(items.values())
