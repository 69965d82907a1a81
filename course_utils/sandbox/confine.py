"""Confining this process on Linux: Landlock for files and signals, seccomp for the rest."""

import contextlib
import ctypes
import errno
import os
import signal
import sys
from collections.abc import Iterable
from pathlib import Path

from course_utils.sandbox.calls import Filter, Signals, general_rules
from course_utils.sandbox.paths import readable

LANDLOCK_GUARDS_SIGNALS = 6
PR_SET_PDEATHSIG, PR_SET_NO_NEW_PRIVS = 1, 38
CAP_DAC_READ_SEARCH, CAPABILITY_VERSION = 2, 0x20080522


def unavailable() -> str:
    """Why this system cannot confine student code, or "" if it can."""
    if sys.platform != "linux":
        return "confinement needs Linux"
    try:
        import py_landlock
        import pyseccomp  # noqa: F401

        py_landlock.get_abi_version()
    except Exception as error:
        return f"confinement needs Landlock and libseccomp ({error})"
    return ""


def hindered(error: str) -> bool:
    """Whether an error of student code may be honest work that an old system cannot allow.

    That is a link into another folder under Landlock 1, or a signal that nobody can supervise.
    """
    return any(f"[Errno {number}]" in error for number in (errno.EXDEV, errno.EOPNOTSUPP))


class Confinement:
    """Prepared once in the warm server, and entered by each of its children."""

    def __init__(self, private: Iterable[str], extra: Iterable[str]) -> None:
        from py_landlock import AccessFs, Landlock

        self.allowed, listable = readable(private, extra)
        self.access = AccessFs
        self.files = Landlock(strict=False)
        run = AccessFs.READ_FILE | AccessFs.EXECUTE
        for path in self.allowed:
            self.files.add_path_rule(path, access=run | AccessFs.READ_DIR if path.is_dir() else run)
        self.files.add_path_rule(*listable, access=AccessFs.READ_DIR)
        self.files.add_path_rule(os.devnull, access=AccessFs.READ_FILE | AccessFs.WRITE_FILE)
        self.calls = Filter(general_rules())
        self.signals = Signals() if self.files.abi_version < LANDLOCK_GUARDS_SIGNALS else None

    def enter(self, scratch: Path) -> int | None:
        """The result is the listener for this process's signals, if they must be supervised."""
        self.files.allow_read_write(scratch)
        self.files.add_path_rule(scratch, access=self.access.REFER | self.access.MAKE_FIFO)
        self.files.allow_read(f"/proc/{os.getpid()}")
        _drop_capabilities()
        self.files.apply()
        listener = None
        if self.signals and (listener := self.signals.listener()) is None:
            self.signals.refusing.load()
        self.calls.load()
        return listener


class OtherUser:
    """In place of Landlock: file permissions, and the filters on system calls if there are any."""

    def __init__(self, user: int, root: Path) -> None:
        root.chmod(0o711)
        self.user, self.calls, self.signals = user, None, None
        self.allowed: list[Path] = []
        with contextlib.suppress(Exception):
            self.calls, self.signals = Filter(general_rules()), Signals()

    def enter(self, scratch: Path) -> int | None:
        for path in (scratch, *scratch.rglob("*")):
            os.chown(path, self.user, self.user)
        os.setgroups([])
        os.setgid(self.user)
        os.setuid(self.user)
        die_with_parent()  # A change of user undoes it.
        ctypes.CDLL(None).prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
        # Without a listener, its signals still reach only the processes of this user.
        listener = self.signals.listener() if self.signals else None
        if self.calls:
            with contextlib.suppress(OSError):
                self.calls.load()
        return listener


def die_with_parent() -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)


def _drop_capabilities() -> None:
    """Root keeps only the right to read others' files, as its Python may be in someone's home."""
    libc = ctypes.CDLL(None, use_errno=True)
    header, sets = (ctypes.c_uint32 * 2)(CAPABILITY_VERSION, 0), (ctypes.c_uint32 * 6)()
    libc.capget(header, sets)
    kept = sets[1] & 1 << CAP_DAC_READ_SEARCH
    if libc.capset(header, (ctypes.c_uint32 * 6)(kept, kept, 0, 0, 0, 0)):
        raise OSError(ctypes.get_errno(), "cannot drop capabilities")
