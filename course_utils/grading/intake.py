"""Reading a submitted folder, and finding in it the notebook for each master."""

import fnmatch
import functools
import os
import re
from pathlib import Path, PurePosixPath

from course_utils.files import digest
from course_utils.grading.master import Master
from course_utils.grading.result import SetAside
from course_utils.limits import MAX_FILES, MAX_PATH_BYTES, MB, Limits
from coursekit.notebook.cells import Cell, Unreadable, read_cells
from coursekit.notebook.copies import begun, likeness
from coursekit.notebook.outline import Placed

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
    found = walk_folder(folder, limits, ignore)
    return {name: Path(found[name]).read_bytes() for name in sorted(found)}


def walk_folder(folder: Path, limits: Limits, ignore: list[str]) -> dict[str, os.DirEntry[str]]:
    """Its ordinary files by relative path. Links are not followed."""
    ignored = _any_of(*LITTER, *ignore)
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
                if ignored.match(entry.name):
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
                    paths[prefix + entry.name] = entry
    return paths


@functools.cache
def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(map(fnmatch.translate, patterns)))


def fingerprint_of(files: dict[str, bytes]) -> str:
    return digest({name: digest(data) for name, data in files.items()})


def own_files(files: dict[str, bytes], beside: str = "") -> dict[str, bytes]:
    """The files where they are, and also as they lie from the notebook `beside`."""
    prefix = beside.rpartition("/")[0] + "/"
    return files | {n.removeprefix(prefix): d for n, d in files.items() if n.startswith(prefix)}


def find_notebooks(
    files: dict[str, bytes], masters: list[Master]
) -> dict[str, tuple[str, list[Cell]]]:
    """The file name and cells of each master's notebook. One that was left out has no entry."""
    candidates: dict[str, dict[str, list[Placed]]] = {master.name: {} for master in masters}
    unusable = {}
    for name in filter(NOTEBOOK_NAME.search, files):
        try:
            cells = read_cells(files[name])
        except Unreadable as error:
            unusable[name] = f"{name} cannot be read: {error}"
            continue
        placed = {m.name: m.outline.place(cells, by_position=False) for m in masters}
        if master := _master_of(name, placed, masters):
            candidates[master][name] = placed[master]
        else:
            unusable[name] = f"{name} is not this assignment's notebook"

    found = {}
    for stem, options in candidates.items():
        worked = {name: options[name] for name in begun(options)}
        if len({frozenset(p.cell.digest for p in cells) for cells in worked.values()}) > 1:
            raise SetAside(f"it has more than one version of the notebook: {', '.join(worked)}")
        exact = f"{stem}.ipynb"
        if unusable and (not worked or exact in unusable):
            raise SetAside(unusable.get(exact) or next(iter(unusable.values())))
        if options := worked or options:
            name = exact if exact in options else next(iter(options))
            found[stem] = name, [each.cell for each in options[name]]
    if not found:
        others = [name for name in files if name not in BOOKKEEPING]
        raise SetAside(
            f"it has no notebook, only {', '.join(others[:5])}" if others else "it is empty"
        )
    return found


def _master_of(name: str, placed: dict[str, list[Placed]], masters: list[Master]) -> str:
    """The master that has most in common with these cells, if that outweighs what is foreign."""
    stem = PurePosixPath(name).stem
    ranked = [(likeness(placed[m.name], m.outline), m.name) for m in masters]
    likely = [(stem == each, score, each in stem, each) for score, each in ranked if score > 0]
    return max(likely, key=lambda item: item[:3])[3] if likely else ""
