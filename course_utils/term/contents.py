"""The files of one attempt. Each is kept under a name of its own, or is listed with the reason."""

import itertools
from collections import defaultdict
from dataclasses import dataclass
from pathlib import PurePosixPath

from course_utils.grading.intake import BOOKKEEPING, NOTEBOOK_NAME
from course_utils.limits import MAX_FILES, MAX_PATH_BYTES, MB, Limits
from course_utils.term.claims import Claim
from course_utils.term.downloads import DAMAGED, Entry, unpacked


@dataclass(frozen=True)
class _File:
    name: str
    entry: Entry
    within: str = ""  # The student's zip that it came in.

    @property
    def label(self) -> str:
        return f"{self.within}/{self.entry.name}" if self.within else self.entry.name


def contents_of(
    claims: list[Claim], limits: Limits, unplaced: dict[str, str], trusted: bool
) -> dict[str, bytes]:
    """Zips are opened one level deep. `trusted` says that the instructor laid the files out."""
    contents: dict[str, bytes] = {}
    # As on macOS, names that differ only in case are one name.
    names, folders = dict[str, bytes](), set[str]()
    for file in _within_limits(_usable(claims, limits, unplaced, trusted), limits, unplaced):
        above = set(_folders(file.name.casefold()))
        if not above.isdisjoint(names):
            unplaced[file.label] = "its folder has the name of another of the student's files"
            continue
        try:
            data = file.entry.read()
        except DAMAGED as error:
            unplaced[file.label] = f"it is damaged ({error})"
            continue
        path = PurePosixPath(file.name)
        others = (str(path.with_stem(f"{path.stem} ({n})")) for n in itertools.count(2))
        for name in itertools.chain([file.name], others):
            if name.casefold() not in folders and names.setdefault(name.casefold(), data) == data:
                contents[name] = data
                break
        folders |= above
    return contents


def _usable(
    claims: list[Claim], limits: Limits, unplaced: dict[str, str], trusted: bool
) -> list[_File]:
    waiting, usable, zipped = [_File(claim.file, claim.entry) for claim in claims], [], 0
    for file in waiting:
        path = file.name.encode(errors="replace")
        too_long = len(path) > MAX_PATH_BYTES or max(map(len, path.split(b"/"))) > 240
        # A platform's prefix may hide such a name from the check of the download's own paths.
        astray = not {"", ".", ".."}.isdisjoint(file.name.split("/"))
        if file.entry.problem or too_long or astray:
            unplaced[file.label] = file.entry.problem or "its name cannot be used"
        elif file.entry.size > limits.file_mb * MB:
            unplaced[file.label] = f"it is over the limit of {limits.file_mb:g} MB"
        elif not set(BOOKKEEPING).isdisjoint(file.name.split("/")) and (file.within or not trusted):
            unplaced[file.label] = "that name is the grader's, and a student's copy is never used"
        elif file.within or not file.name.lower().endswith(".zip"):
            usable.append(file)
        elif (zipped := zipped + file.entry.size) > limits.disk_mb * MB:
            unplaced[file.label] = _over(limits)
        else:
            try:
                inner = unpacked(file.entry.read())
            except DAMAGED as error:
                unplaced[file.label] = f"it is damaged ({error})"
                inner = []
            waiting += [_File(entry.name, entry, file.label) for entry in inner]
            usable += [] if inner else [file]  # So that a person can look at it.
    return usable


def _within_limits(files: list[_File], limits: Limits, unplaced: dict[str, str]) -> list[_File]:
    """The notebook comes first, and the largest folders, such as a venv, are left out whole."""
    notebooks = [file.name for file in files if NOTEBOOK_NAME.search(file.name)]
    depth = min((name.count("/") for name in notebooks), default=0)
    first = {name for name in notebooks if name.count("/") == depth}
    homes = {folder for name in first for folder in _folders(name)}
    branches = defaultdict(list)
    for file in files:
        branch = next((f for f in _folders(file.name) if f not in homes), file.name)
        branches[branch].append(file)
    # Grading counts folders with the files, and the timestamp too.
    costs = {
        branch: (
            len(its) + len({f for file in its for f in _folders(file.name)} - homes),
            sum(file.entry.size for file in its),
        )
        for branch, its in branches.items()
    }
    kept, room, space = set[_File](), MAX_FILES - len(homes) - 1, limits.disk_mb * MB - 100
    for branch in sorted(branches, key=lambda branch: (branch not in first, costs[branch])):
        (number, size), its = costs[branch], branches[branch]
        if number <= room and size <= space:
            kept.update(its)
            room, space = room - number, space - size
            continue
        for file in its:
            below = file.name.removeprefix(branch)
            unplaced[file.label.removesuffix(below) + "/" * bool(below)] = _over(limits)
    return [file for file in files if file in kept]


def _over(limits: Limits) -> str:
    return f"with it, the work is over the limit of {limits.disk_mb:g} MB or {MAX_FILES:,} files"


def _folders(name: str) -> list[str]:
    return list(itertools.accumulate(name.split("/")[:-1], "{}/{}".format))
