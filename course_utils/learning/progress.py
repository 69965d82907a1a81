"""`course check`: the public checks, on a learner's saved notebooks."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from course_utils.errors import CourseError
from course_utils.layout import find_root, resolve
from course_utils.learning.workspace import WORK, released
from coursekit.checks.sheet import SUFFIX, Sheet
from coursekit.checks.verdict import Verdict
from coursekit.saved import examine_cells, saved_cells


def own_notebooks(wanted: list[str]) -> list[Path]:
    """The learner's notebooks, each named by its path or its assignment. All, if none is named."""
    if wanted and all(Path(name).is_file() for name in wanted):
        return [Path(name).resolve() for name in wanted]
    root = find_root(Path.cwd())
    copies = [root / WORK / path.parent.name / path.name for path in released(root)]
    copies = [path for path in copies if path.with_suffix(SUFFIX).exists()]
    if not copies:
        raise CourseError("You have no notebooks of your own yet. Run `course lab` to begin.")
    names = [resolve(name, [path.parent.name for path in copies]) for name in wanted]
    return [path for path in copies if path.parent.name in names or not wanted]


def examine_all(notebooks: list[Path]) -> Iterator[tuple[Path, list[Verdict]]]:
    """Each notebook's verdicts in order, as soon as they are ready."""
    with ThreadPoolExecutor(os.cpu_count()) as pool:  # Each thread waits for a process.
        yield from zip(notebooks, pool.map(_examine, notebooks))


def _examine(path: Path) -> list[Verdict]:
    sheets = [path.with_suffix(SUFFIX), *path.parent.glob("*" + SUFFIX)]
    found = next((sheet for sheet in sheets if sheet.exists()), None)
    if found is None:
        raise CourseError(f"{path} has no {SUFFIX} file beside it. That came with the notebook.")
    sheet = Sheet.load(found)
    cells = saved_cells(path, sheet)
    answers = [
        c for c in cells if c.kind == "code" and any(f"def {n}" in c.source for n in sheet.checks)
    ]
    if len(answers) == len(sheet.checks) and all(cell.is_blank for cell in answers):
        return [
            Verdict(name, 0, attempted=False) for name in sheet.checks
        ]  # No need to start Python.
    return examine_cells(cells, sheet, path.parent)
