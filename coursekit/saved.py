"""Checking a notebook's file, in place of the kernel that the student has been working in."""

import inspect
from pathlib import Path

from coursekit.checks.attempt import Attempt, Namespace, run_job
from coursekit.checks.sheet import Sheet
from coursekit.checks.verdict import Verdict
from coursekit.display import Notice
from coursekit.replay.cells import Cell, Options, Unreadable, as_answered, program, read_cells
from coursekit.replay.local import LocalProcess
from coursekit.replay.session import Session, SetupFailed


def saved_cells(path: Path, sheet: Sheet) -> list[Cell]:
    if not path.exists():
        raise Notice(
            f"There is no {path.name} in {path.parent}. Save the notebook there under that name. "
            "On Colab, download it and upload the copy in the Files pane."
        )
    try:
        return as_answered(read_cells(path.read_bytes()), sheet)
    except Unreadable as error:
        raise Notice(f"{path.name} cannot be read: {error}.") from None


def examine_cells(cells: list[Cell], sheet: Sheet, folder: Path) -> list[Verdict]:
    """Every public check, on these cells run afresh."""
    options = Options(tuple(sheet.checks))
    try:
        with Session(lambda: LocalProcess(folder), program(cells, sheet), options) as session:
            return [sheet.examine(name, session.run) for name in sheet.checks]
    except SetupFailed as error:
        raise Notice(f"The notebook's first cells do not run: {error}") from None


def compare_with_saved(path: Path, sheet: Sheet, live: Namespace) -> tuple[str, str]:
    """A report on the saved file, and its status."""
    cells = saved_cells(path, sheet)
    verdicts = examine_cells(cells, sheet, path.parent)
    passed = sum(verdict.status == "passed" for verdict in verdicts)
    unsaved = [name for name in sheet.checks if _differs(live.get(name), cells)]
    lines = []
    if unsaved:
        lines.append(f"The file differs from what you last ran for: {', '.join(unsaved)}.")
        lines.append("Run those cells, save the notebook, and run this cell again.")
    for verdict in verdicts:
        if verdict.status != "passed":
            lines.extend(str(verdict).splitlines())
            if "NameError" in verdict.message and _passes(verdict.name, sheet, live):
                lines.append(
                    "  It works in this session only. Did you delete a cell that it needs?"
                )
    if blank := sum(cell.kind == "markdown" and cell.is_blank for cell in cells):
        lines.append(f"○ Written questions not answered: {blank}")
    ready = not lines
    heading = (
        f"{'✓' if ready else '✗'} {path.name}, as saved: {passed} of {len(verdicts)} checks pass"
    )
    if ready:
        lines.append("It is ready to hand in. The grader tries the same rules on other inputs.")
    return "\n  ".join([heading, *lines]), "passed" if ready else "failed"


def _differs(function: object, cells: list[Cell]) -> bool:
    if not inspect.isfunction(function):
        return False
    try:
        source = "".join(inspect.getsource(function).split())
    except OSError:
        return False
    # IPython rewrites a function that holds a magic, so its source is not what was typed.
    saved = ("".join(cell.source.split()) for cell in cells)
    return "get_ipython()" not in source and not any(source in text for text in saved)


def _passes(name: str, sheet: Sheet, live: Namespace) -> bool:
    return sheet.examine(name, lambda job: Attempt.read(run_job(job, live))).status == "passed"
