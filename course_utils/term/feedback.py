"""`course feedback`: a page for each student. It is built from what they may see, not filtered."""

import json
import secrets
import shutil
from dataclasses import dataclass, field
from pathlib import Path

from course_utils import files
from course_utils.course import Course
from course_utils.gradebook.standings import Standing, Standings, read_standings
from course_utils.grading.inert import BREAK
from course_utils.grading.records import RawCell, is_test, role
from course_utils.layout import TEST_PREFIX
from course_utils.term.pages import TEMPLATES
from coursekit.notebook.code import cell_digest
from coursekit.replay.cells import read_cells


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
    masters = course.masters(assignment)
    ours = {cell_digest(cell.source) for path in masters for cell in read_cells(path.read_bytes())}
    for student, standing in standings.students.items():
        graded, folder = (
            course.path(step, assignment, student) for step in ("autograded", "feedback")
        )
        if not standing.has_scores or not graded.is_dir():
            shutil.rmtree(
                folder, ignore_errors=True
            )  # A page about an earlier attempt would mislead.
            result.skipped += [student] * (standing.status != "absent")
            continue
        pages = {
            f"{path.stem}.html": _page(standings, standing, graded / path.name, ours).encode()
            for path in masters
        }
        # `nbgrader release_feedback` needs both files, even for work that came another way.
        # It names the released page after the secret, so a stand-in must not be guessable.
        stand_ins = {"timestamp.txt": "none", "submission_secret.txt": secrets.token_hex()}
        extras = {
            name: (graded / name).read_bytes() if (graded / name).exists() else text.encode()
            for name, text in stand_ins.items()
        }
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


def _page(standings: Standings, standing: Standing, path: Path, ours: set[str]) -> str:
    cells = json.loads(path.read_bytes())["cells"] if path.exists() else []
    code = ["".join(c["source"]) for c in cells if c["cell_type"] == "code" and not role(c)]
    return TEMPLATES.get_template("feedback.html").render(
        standings=standings,
        standing=standing,
        notebook=path.stem,
        items=_items(standings, standing, path.stem, cells),
        added=[source for source in code if source.strip() and cell_digest(source) not in ours],
    )


def _items(
    standings: Standings, standing: Standing, notebook: str, cells: list[RawCell]
) -> list[Item]:
    verdicts = standing.receipt.verdicts.get(notebook, {})
    items: dict[str, Item] = {}
    for cell in cells:
        key = notebook, role(cell).get("grade_id", "")
        if key not in standings.maxima and not role(cell).get("solution"):
            continue
        answer = key[1].removeprefix(TEST_PREFIX)
        name = answer if is_test(cell) and answer in items else key[1]
        item = items.setdefault(name, Item(name))
        if role(cell).get("solution"):
            item.work, item.is_code = (
                "".join(cell["source"]).replace(BREAK, ""),
                cell["cell_type"] == "code",
            )
        if key in standings.maxima:
            item.score, item.maximum = standing.scores.get(key), standings.maxima[key]
        if name in verdicts:
            item.message, item.mistake = verdicts[name].message, verdicts[name].mistake
        item.comments += filter(None, [standing.comments.get(key)])
    return list(items.values())
