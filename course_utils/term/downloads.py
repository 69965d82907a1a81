"""Reading a zip or a folder that came from outside, within limits and without following links."""

import contextlib
import fnmatch
import functools
import io
import os
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path, PurePosixPath

from course_utils.errors import CourseError
from course_utils.grading.intake import LITTER

MAX_ENTRIES = 500_000
IS_LITTER = re.compile("|".join(map(fnmatch.translate, LITTER))).match
DAMAGED = (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, NotImplementedError)


@dataclass(frozen=True)
class Entry:
    name: str
    size: int
    read: Callable[[], bytes]
    problem: str = ""
    modified: str = ""  # Later times sort later.


@contextlib.contextmanager
def opened(path: Path) -> Iterator[list[Entry]]:
    if path.is_dir():
        yield _tidy(list(_walk(path)))
        return
    try:
        archive = zipfile.ZipFile(path)
    except zipfile.BadZipFile as error:
        raise CourseError(f"{path} is not a zip, or was cut short. Download it again.") from error
    with archive:
        yield _entries(archive)


def unpacked(data: bytes) -> list[Entry]:
    """The entries of a zip that a student handed in."""
    return _entries(zipfile.ZipFile(io.BytesIO(data)))


def _entries(archive: zipfile.ZipFile) -> list[Entry]:
    entries = []
    for info in archive.infolist():
        name = info.filename
        if not info.flag_bits & 0x800:  # macOS writes names in UTF-8 without saying so.
            with contextlib.suppress(UnicodeError):
                name = name.encode("cp437").decode()
        link = "it is a link" if stat.S_ISLNK(info.external_attr >> 16) else ""
        if not name.endswith(("/", "\\")):
            read = functools.partial(archive.read, info)
            modified = "{}{:02}{:02}{:02}{:02}{:02}".format(*info.date_time)
            entries.append(Entry(name, info.file_size, read, link, modified))
    return _tidy(entries)


def _walk(root: Path) -> Iterator[Entry]:
    for folder, folders, names in os.walk(root):
        for path in sorted(Path(folder, name) for name in names + folders):
            if path.is_symlink() or path.is_file():
                link = "it is a link" if path.is_symlink() else ""
                name, about = path.relative_to(root).as_posix(), path.lstat()
                modified = f"{datetime.fromtimestamp(about.st_mtime):%Y%m%d%H%M%S}"
                yield Entry(name, about.st_size, path.read_bytes, link, modified)


def _tidy(entries: list[Entry]) -> list[Entry]:
    if len(entries) > MAX_ENTRIES:
        raise CourseError(f"The download has more than the limit of {MAX_ENTRIES:,} files.")
    kept = []
    for entry in entries:
        path = PurePosixPath(unicodedata.normalize("NFC", entry.name).replace("\\", "/"))
        if not any(map(IS_LITTER, path.parts)):
            outside = path.is_absolute() or ".." in path.parts or not path.parts
            problem = "its path leads outside the download" if outside else entry.problem
            kept.append(replace(entry, name=str(path), problem=problem))
    return kept
