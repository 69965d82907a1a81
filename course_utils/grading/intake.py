"""Reading a submitted folder, and finding in it the notebook for each master."""

import os
import re
from fnmatch import fnmatch
from pathlib import Path, PurePosixPath

from course_utils.files import digest
from course_utils.grading.records import Master, SetAside, role
from course_utils.grading.repair import identify
from course_utils.limits import MAX_FILES, MAX_PATH_BYTES, MB, Limits
from coursekit.notebook.code import cell_digest
from coursekit.replay.cells import Cell, Unreadable, read_cells

# A student's copy of the kit comes back with their work, and is never used.
LITTER = [
    ".ipynb_checkpoints",
    "__MACOSX",
    "__pycache__",
    "._*",
    ".DS_Store",
    ".git",
    ".venv",
    "coursekit",
]
NOTEBOOK_NAME = re.compile(r"\.ipynb(\.txt|\.json)?$", re.IGNORECASE)
BOOKKEEPING = ["timestamp.txt", "submission_secret.txt"]


def read_folder(folder: Path, limits: Limits, ignore: list[str]) -> dict[str, bytes]:
    """Its ordinary files by relative path. Links are not followed."""
    if folder.is_symlink():
        raise SetAside("the folder is a link, and links are not followed")
    paths, total, count = {}, 0, 0
    waiting = [(str(folder), "")]
    while waiting:
        path, prefix = waiting.pop()
        with os.scandir(path) as entries:
            for entry in entries:
                if (count := count + 1) > MAX_FILES:
                    raise SetAside(f"it has more than the limit of {MAX_FILES:,} files")
                if any(fnmatch(entry.name, pattern) for pattern in LITTER + ignore):
                    continue
                if len(os.fsencode(prefix + entry.name)) > MAX_PATH_BYTES:
                    raise SetAside(f"a path in it is over the limit of {MAX_PATH_BYTES:,} bytes")
                if entry.is_symlink() and NOTEBOOK_NAME.search(entry.name):
                    raise SetAside(f"{entry.name} is a link, and links are not followed")
                if entry.is_dir(follow_symlinks=False):
                    waiting.append((entry.path, f"{prefix}{entry.name}/"))
                elif entry.is_file(follow_symlinks=False):
                    if (size := entry.stat().st_size) > limits.file_mb * MB:
                        raise SetAside(f"{entry.name} is over the limit of {limits.file_mb:g} MB")
                    if (total := total + size) > limits.disk_mb * MB:
                        raise SetAside(f"its files are over the limit of {limits.disk_mb:g} MB")
                    paths[prefix + entry.name] = entry.path
    return {name: Path(paths[name]).read_bytes() for name in sorted(paths)}


def fingerprint_of(files: dict[str, bytes]) -> str:
    return digest({name: digest(data) for name, data in files.items()})


def own_files(files: dict[str, bytes], beside: str = "") -> dict[str, bytes]:
    """The files other than notebooks, as they lie from the notebook `beside`."""
    prefix = beside.rpartition("/")[0] + "/"
    moved = files | {n.removeprefix(prefix): d for n, d in files.items() if n.startswith(prefix)}
    return {n: d for n, d in moved.items() if not any(map(NOTEBOOK_NAME.search, n.split("/")))}


def find_notebooks(
    files: dict[str, bytes], masters: list[Master]
) -> dict[str, tuple[str, list[Cell]]]:
    """The file name and cells of each master's notebook. One that was left out has no entry."""
    candidates: dict[str, dict[str, list[Cell]]] = {master.name: {} for master in masters}
    unusable = {}
    for name in filter(NOTEBOOK_NAME.search, files):
        try:
            cells = read_cells(files[name])
        except Unreadable as error:
            unusable[name] = f"{name} cannot be read: {error}"
            continue
        if master := _master_of(name, cells, masters):
            candidates[master.name][name] = cells
        else:
            unusable[name] = f"{name} is not this assignment's notebook"

    found = {}
    for master in masters:
        options = candidates[master.name]
        worked = {name: cells for name, cells in options.items() if _has_work(cells, master)}
        if len({_contents(cells) for cells in worked.values()}) > 1:
            raise SetAside(f"it has more than one version of the notebook: {', '.join(worked)}")
        exact = f"{master.name}.ipynb"
        if unusable and (not worked or exact in unusable):
            raise SetAside(unusable.get(exact) or next(iter(unusable.values())))
        if options := worked or options:
            name = exact if exact in options else next(iter(options))
            found[master.name] = name, options[name]
    if not found:
        others = [name for name in files if name not in BOOKKEEPING]
        raise SetAside(
            f"it has no notebook, only {', '.join(others[:5])}" if others else "it is empty"
        )
    return found


def _master_of(name: str, cells: list[Cell], masters: list[Master]) -> Master | None:
    """The master that has most in common with these cells, if that outweighs what is foreign."""
    stem = PurePosixPath(name).stem
    ranked = [(_evidence(cells, master), master) for master in masters]
    likely = [(stem == m.name, score, m.name in stem, m) for score, m in ranked if score > 0]
    return max(likely, key=lambda item: item[:3])[3] if likely else None


def _evidence(cells: list[Cell], master: Master) -> int:
    code = "\n".join(cell.source for cell in cells if cell.kind == "code")
    claimed = re.findall(r"""\bChecker\(["']([^"']+)""", code)
    if master.sheet and claimed and master.name not in claimed:
        return 0
    marked = {r["grade_id"] for r in map(role, master.cells) if r.get("grade") or r.get("solution")}
    ours = set(identify(cells, master, by_position=False)) & (marked or set(master.released))
    foreign = {cell.grade_id for cell in cells if cell.grade_id} - set(master.released)
    if not master.released:  # A notebook with nothing to grade is known by its text.
        return len(_contents(cells) & {cell_digest(cell["source"]) for cell in master.cells})
    return len(ours) if len(ours) >= len(foreign) else 0


def _has_work(cells: list[Cell], master: Master) -> bool:
    released = [*master.released.values(), *(cell["source"] for cell in master.cells), ""]
    return not _contents(cells) <= set(map(cell_digest, released))


def _contents(cells: list[Cell]) -> frozenset[str]:
    return frozenset(cell_digest(cell.source) for cell in cells)
