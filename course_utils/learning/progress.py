"""`course check`: the public checks, on a learner's saved notebooks."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from course_utils.errors import CourseError
from course_utils.layout import find_root, resolve
from course_utils.learning.workspace import WORK, copies_of, released
from course_utils.parallel import available_cores
from coursekit.checks.sheet import SUFFIX, Sheet
from coursekit.checks.verdict import Verdict
from coursekit.display import Notice
from coursekit.notebook.cells import Unreadable
from coursekit.notebook.copies import likeness
from coursekit.saved import examine_cells, saved_cells


def own_notebooks(wanted: list[str]) -> list[Path]:
    """The learner's notebooks, each named by its path or its assignment. All, if none is named."""
    if wanted and all(Path(name).is_file() for name in wanted):
        return [Path(name).resolve() for name in wanted]
    root = find_root(Path.cwd())
    places = [root / WORK / path.parent.name / path.name for path in released(root)]
    places = [path for path in places if path.with_suffix(SUFFIX).exists()]
    if not places:
        raise CourseError("You have no notebooks of your own yet. Run `course lab` to begin.")
    names = [resolve(name, [path.parent.name for path in places]) for name in wanted]
    places = [path for path in places if path.parent.name in names or not wanted]
    return [copy for path in places for copy in copies_of(path) or [path]]


def examine_all(notebooks: list[Path]) -> Iterator[tuple[Path, list[Verdict] | str]]:
    """In order and as soon as it is ready, each one's verdicts, or why it cannot be checked."""
    with ThreadPoolExecutor(available_cores()) as pool:  # Each thread waits for a process.
        yield from zip(notebooks, pool.map(_examine, notebooks))


def released_name(path: Path) -> Path:
    """Where this notebook was before any renaming, which is beside its sheet."""
    if path.with_suffix(SUFFIX).exists():
        return path
    for sheet in path.parent.glob("*" + SUFFIX):
        outline = Sheet.load(sheet).outline
        if likeness(outline.place(saved_cells(path)), outline):
            return sheet.with_name(sheet.name.removesuffix(SUFFIX) + ".ipynb")
    raise Notice(f"{path.name} has no {SUFFIX} file beside it. That came with the notebook.")


def _examine(path: Path) -> list[Verdict] | str:
    try:
        sheet = Sheet.load(released_name(path).with_suffix(SUFFIX))
        return examine_cells(saved_cells(path), sheet, path.parent)
    except Notice as notice:
        return str(notice)
    except (Unreadable, OSError) as error:
        return f"{path.name} cannot be checked: {error}."
