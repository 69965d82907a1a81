"""Checking a notebook's file, in place of the kernel that the student has been working in."""

import functools
import inspect
import time
from pathlib import Path

from coursekit.checks.attempt import Attempt, Namespace, run_job
from coursekit.checks.sheet import Sheet
from coursekit.checks.verdict import Status, Verdict
from coursekit.display import Notice
from coursekit.notebook.cells import Cell, Role, Unreadable, read_cells
from coursekit.notebook.copies import begun_in
from coursekit.notebook.repair import mend
from coursekit.replay.floor import Verdicts, best_verdicts
from coursekit.replay.local import LocalProcess
from coursekit.replay.program import forgiving
from coursekit.replay.session import Session, SetupFailed

NO_WORK = """\
✗ Nothing was checked: no notebook in {folder} holds your work
  Save this notebook in that folder, and run this cell again.
  On Colab it is not saved there. Download it, and upload that copy in the Files pane."""


def saved_cells(path: Path) -> list[Cell]:
    try:
        return read_cells(path.read_bytes())
    except Unreadable as error:
        raise Notice(f"{path.name} cannot be read: {error}.") from None


def examine_cells(cells: list[Cell], sheet: Sheet, folder: Path) -> list[Verdict]:
    """Every public check, on these cells run afresh in the ways that the grader runs them."""

    def judge(session: Session, names: list[str], known: Verdicts) -> Verdicts:
        run = functools.cache(session.run)
        return known | {name: sheet.examine(name, run) for name in names}

    placed = mend(cells, sheet.outline)
    if not any(each.is_own for each in placed if each.cell.is_code):  # No need to start Python.
        return [Verdict(name, 0, attempted=False) for name in sheet.checks]
    session = Session(lambda: LocalProcess(folder), forgiving(placed, sheet.outline))
    try:
        jobs = {name: check.job for name, check in sheet.checks.items()}
        return list(best_verdicts(session, cells, sheet.outline, jobs, judge, {}).values())
    except SetupFailed as error:
        raise Notice(f"The notebook's first cells do not run: {error}") from None
    except Unreadable as error:
        raise Notice(f"The notebook cannot be checked: {error}.") from None


def compare_with_saved(released_as: Path, sheet: Sheet, live: Namespace) -> tuple[str, Status]:
    """A report on the saved file, and its status.

    A kernel cannot know which file is open, so this is the copy that is most like what has run.
    """
    folder = released_as.parent
    copies = {path: saved_cells(path) for path in begun_in(folder, sheet.outline)}
    if not copies:
        if released_as.exists():
            saved_cells(released_as)  # If it is damaged, that is the news.
        return NO_WORK.format(folder=folder), "failed"
    unsaved = {
        path: [n for n in sheet.checks if _differs(live.get(n), c)] for path, c in copies.items()
    }
    path = min(copies, key=lambda path: len(unsaved[path]))
    verdicts, lines = examine_cells(copies[path], sheet, folder), []
    if unsaved[path]:
        lines.append(f"The file differs from what you last ran for: {', '.join(unsaved[path])}.")
        lines.append("Run those cells, save the notebook, and run this cell again.")
    for verdict in verdicts:
        if verdict.status != "passed":
            lines.extend(str(verdict).splitlines())
            if "NameError" in verdict.message and _passes(verdict.name, sheet, live):
                lines.append(
                    "  It works in this session only. Did you delete a cell that it needs?"
                )
    written = {
        cell.grade_id for cell in [*sheet.outline.cells, *copies[path]] if cell.role is Role.WRITTEN
    }
    answered = {
        each.grade_id or each.cell.grade_id
        for each in sheet.outline.place(copies[path])
        if each.is_own
    }
    if blank := written - answered:
        lines.append(f"○ Written questions whose answer cell is blank: {len(blank)}")
    ready, passed = not lines, sum(verdict.status == "passed" for verdict in verdicts)
    if ready:
        lines.append(
            "It is ready to hand in as saved. The grader tries the same rules on other inputs."
        )
    lines.append(
        f"It was saved {_ago(path)}. This check cannot see what you have typed since, such as a "
        "written answer."
    )
    if others := [other.name for other in copies if other != path]:
        lines.append(f"Not checked: {', '.join(others)}. Hand in one copy, the one that you mean.")
    heading = (
        f"{'✓' if ready else '✗'} {path.name}, as saved: {passed} of {len(verdicts)} checks pass"
    )
    return "\n  ".join([heading, *lines]), "passed" if ready else "failed"


def _ago(path: Path) -> str:
    seconds = max(0, round(time.time() - path.stat().st_mtime))
    return f"{seconds} s ago" if seconds < 120 else f"{seconds // 60} minutes ago"


def _differs(answer: object, cells: list[Cell]) -> bool:
    if inspect.isclass(answer):
        return any(_differs(method, cells) for method in vars(answer).values())
    if not inspect.isfunction(answer) or answer.__module__ not in ("__main__", None):
        return False
    if any(cell.is_code and "%run" in cell.source for cell in cells):  # It may be in another file.
        return False
    try:
        source = "".join(inspect.getsource(answer).split())
    except OSError:
        return False
    # IPython rewrites a function that holds a magic, so its source is not what was typed.
    saved = ("".join(cell.source.split()) for cell in cells)
    return "get_ipython()" not in source and not any(source in text for text in saved)


def _passes(name: str, sheet: Sheet, live: Namespace) -> bool:
    return sheet.examine(name, lambda job: Attempt.read(run_job(job, live))).status == "passed"
