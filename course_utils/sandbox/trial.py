"""Trying the sandbox before anyone is graded, so that no student pays for a fault in it."""

import contextlib
import os
import platform
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy

import coursekit

UNCONFINED = "To run student code with your own rights instead, use --unconfined."
ELSEWHERE = (
    "Landlock does not work on every file system: on WSL 2, not under /mnt/c. Move it to a Linux "
    "disk, such as your home folder, and check its permissions."
)


def trial(enter: Callable[[], object], allowed: list[Path], named: list[str], bait: Path) -> str:
    """Confine this process with `enter`. The result is what is wrong and the way out, or "".

    `allowed` has a rule each, `named` is what the course wants read, and `bait` is forbidden.
    """
    folders = [path for name in named if (path := Path(name).resolve()).exists()]
    needed = {Path(os.__file__): "Python", Path(numpy.__file__): "the installed packages"}
    needed[Path(coursekit.__file__)] = "the kit"
    # One with something private in it is allowed in parts.
    whole = [folder for folder in folders if not any(folder in path.parents for path in allowed)]
    needed |= dict.fromkeys(_samples(whole), "a folder of c.CourseGrader.readable")
    for path in _samples(allowed):
        if not _error(path, os.O_RDONLY):
            needed.setdefault(path, "a path that it is allowed")
    try:
        enter()
    except Exception as error:
        return (
            f"Linux {platform.release()} refused to confine a process ({error}). Some kernels, as "
            f"in RHEL 9, report more of Landlock than they have. Update the kernel. {UNCONFINED}"
        )
    for path, what in needed.items():
        if problem := _error(path, os.O_RDONLY):
            private = " The course's own folders are never readable." if path in folders else ""
            return f"Student code may not read {what}: {problem}.{private} {ELSEWHERE} {UNCONFINED}"
    if problem := _error(Path.cwd() / "trial", os.O_RDWR | os.O_CREAT):
        return (
            f"Student code may not write its scratch folder: {problem}. Set TMPDIR to a folder on "
            f"a Linux disk (on WSL 2, not under /mnt/c). {UNCONFINED}"
        )
    if not (_error(bait, os.O_RDONLY) and _error(bait, os.O_WRONLY)):
        return (
            f"Student code could open {bait}, outside its sandbox, so this system does not enforce "
            f"it. Grade on another machine, or set TMPDIR to a folder on a Linux disk. {UNCONFINED}"
        )
    return ""


def _samples(paths: Iterable[Path]) -> list[Path]:
    """Each path, and a file in it if it is a folder."""
    samples = []
    for path in paths:
        samples.append(path)
        with contextlib.suppress(OSError, StopIteration), os.scandir(path) as entries:
            files = (entry for entry in entries if entry.is_file(follow_symlinks=False))
            samples.append(Path(next(file for file in files if os.access(file, os.R_OK))))
    return samples


def _error(path: Path, flags: int) -> str:
    try:
        os.close(os.open(path, flags | os.O_NONBLOCK))
    except OSError as error:
        return f"{path} ({error.strerror})"
    return ""
