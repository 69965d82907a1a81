"""Which files are copies of a released notebook, whatever they are called."""

import contextlib
import re
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePath

from coursekit.notebook.cells import Cell, Role, Unreadable, read_cells
from coursekit.notebook.outline import Outline, Placed


def likeness(placed: Sequence[Placed], outline: Outline) -> int:
    """How many cells show this to be a copy. It is 0 if more show it to be another notebook."""
    claimed, ours = _checked_as([each.cell for each in placed]), _checked_as(outline.cells)
    if claimed and ours and ours.isdisjoint(claimed):
        return 0
    if not outline.slots:  # A notebook with nothing to grade is known by its text.
        return len({each.cell.digest for each in placed} & outline.digests)
    graded = {n for n, cell in outline.slots.items() if cell.role not in (Role.GIVEN, Role.TASK)}
    shared = {each.grade_id for each in placed} & (graded or set(outline.slots))
    foreign = {each.cell.grade_id for each in placed if not each.origin} - {""}
    # One that names itself is a copy, however many of its exercises have since been dropped.
    return len(shared) if claimed & ours or len(shared) >= len(foreign) else 0


def begun(copies: Mapping[str, Sequence[Placed]]) -> list[str]:
    """Those with work in them, other than any that another one runs or imports."""

    def is_helper(name: str) -> bool:
        stem = re.escape(PurePath(name).stem)
        use = rf"(?m)^\s*%?run .*\b{stem}\.ipynb|^(from|import) (ipynb\.fs\.\w+\.)?{stem}\b"
        others = (each for other, placed in copies.items() if other != name for each in placed)
        return any(e.is_own and e.cell.is_code and re.search(use, e.cell.source) for e in others)

    worked = [name for name, placed in copies.items() if any(each.is_own for each in placed)]
    return [name for name in worked if not is_helper(name)] or worked


def begun_in(folder: Path, outline: Outline) -> list[Path]:
    """The readable copies in a folder that have work in them, the last saved first."""
    copies = {}
    for path in sorted(folder.glob("[!.]*.ipynb"), key=lambda path: -path.lstat().st_mtime):
        with contextlib.suppress(Unreadable, OSError):
            placed = outline.place(read_cells(path.read_bytes()))
            if likeness(placed, outline):
                copies[path.name] = placed
    return [folder / name for name in begun(copies)]


def _checked_as(cells: Sequence[Cell]) -> set[str]:
    code = "\n".join(cell.source for cell in cells if cell.is_code)
    return set(re.findall(r"""\bChecker\(["']([^"']+)""", code))
