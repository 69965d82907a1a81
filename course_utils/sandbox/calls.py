"""Filters on system calls (seccomp), for all that Landlock does not cover."""

import contextlib
import ctypes
import errno
import os
import socket
import tempfile
from collections.abc import Iterable, Iterator
from typing import Any

# Sockets, leaving the process group, and reaching other processes or the system as a whole.
REFUSED = """
    socket connect bind setsid setpgid ptrace process_vm_readv process_vm_writev pidfd_getfd
    process_madvise kcmp perf_event_open bpf userfaultfd io_uring_setup unshare setns mount
    open_by_handle_at keyctl add_key request_key shmget shmat shmctl semget semctl semop semtimedop
    msgget msgctl msgsnd msgrcv mq_open mq_unlink memfd_create fallocate truncate setpriority
    ioprio_set sched_setscheduler sched_setparam sched_setattr syslog inotify_add_watch
    fanotify_init file_setattr
""".split()  # noqa: SIM905
# Landlock does not cover these. They report success and do nothing, so that `shutil.copy` works.
IGNORED = """
    chmod fchmod fchmodat fchmodat2 chown fchown lchown fchownat utime utimes utimensat futimesat
    setxattr lsetxattr fsetxattr setxattrat removexattr lremovexattr fremovexattr removexattrat
""".split()  # noqa: SIM905
# A filter cannot see the flags of one or the target of the other. Callers fall back on older calls.
ABSENT = ["openat2", "pidfd_send_signal"]
# Calls that libseccomp may be too old to know by name. Every architecture numbers these alike.
NUMBERS = {"fchmodat2": 452, "setxattrat": 463, "removexattrat": 466, "file_setattr": 469}
# The first argument of each is the process or thread that it signals.
SIGNALLING = ["kill", "tkill", "tgkill", "rt_sigqueueinfo", "rt_tgsigqueueinfo"]
# The first two aim a descriptor's signals at any process. The rest watch or mark a shared file.
F_SETOWN, F_SETOWN_EX, F_SETLEASE, F_NOTIFY, F_SET_RW_HINT = 8, 15, 1024, 1026, 1036
TERMINAL_IOCTLS = ord("T") << 8  # With `isatty`, they include FIONBIO, FIONREAD and FIOCLEX.
SET_MODE_FILTER, NEW_LISTENER, INSTRUCTION_BYTES = 1, 8, 8

Rule = tuple[Any, ...]  # An action, a call, and conditions on its arguments.


class Program(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


class Filter:
    """Compiled once, as libseccomp would do it again for each process that loads it."""

    def __init__(self, rules: Iterable[Rule]) -> None:
        import pyseccomp as seccomp

        calls = seccomp.SyscallFilter(seccomp.ALLOW)
        for action, name, *conditions in rules:
            calls.add_rule(action, NUMBERS.get(name, name), *conditions)
        with tempfile.TemporaryFile() as file:
            calls.export_bpf(file)
            file.seek(0)
            code = file.read()
        self.program = Program(len(code) // INSTRUCTION_BYTES, code)
        self.number = seccomp.resolve_syscall(seccomp.Arch.NATIVE, "seccomp")
        self.syscall = ctypes.CDLL(None, use_errno=True).syscall

    def load(self, flags: int = 0) -> int:
        result: int = self.syscall(self.number, SET_MODE_FILTER, flags, ctypes.byref(self.program))
        if result < 0:
            raise OSError(ctypes.get_errno(), f"seccomp: {os.strerror(ctypes.get_errno())}")
        return result


class Signals:
    """Where Landlock cannot keep signals inside the sandbox, each waits for the grader's leave."""

    def __init__(self) -> None:
        import pyseccomp as seccomp

        self.refusing = Filter((seccomp.ERRNO(errno.EOPNOTSUPP), name) for name in SIGNALLING)
        self.asking = None
        with contextlib.suppress(OSError):  # It needs libseccomp 2.5.
            self.asking = Filter((seccomp.NOTIFY, name) for name in SIGNALLING)

    def listener(self) -> int | None:
        """Hold back signals from now on, and give the descriptor on which they are asked for."""
        # A process has one listener at most, and WSL 2 or a container may have taken its place.
        with contextlib.suppress(OSError):
            if self.asking:
                return self.asking.load(NEW_LISTENER)
        return None


def general_rules() -> Iterator[Rule]:
    import pyseccomp as seccomp

    def bits(argument: int, mask: int, value: int) -> Any:
        return seccomp.Arg(argument, seccomp.MASKED_EQ, mask, value)

    refuse = seccomp.ERRNO(errno.EPERM)
    yield from ((refuse, name) for name in REFUSED)
    yield from ((seccomp.ERRNO(0), name) for name in IGNORED)
    yield from ((seccomp.ERRNO(errno.ENOSYS), name) for name in ABSENT)
    # A pair of datagram sockets could send to any address. asyncio needs a pair of streams.
    for kind in (socket.SOCK_DGRAM, socket.SOCK_RAW):
        yield refuse, "socketpair", bits(1, 0xF, kind)
    for name in ("prlimit64", "sched_setaffinity"):
        yield refuse, name, seccomp.Arg(0, seccomp.NE, 0)
    for name, flags in (("open", 1), ("openat", 2)):
        # Early Landlock lets a file that is opened for reading be truncated.
        yield refuse, name, bits(flags, os.O_ACCMODE | os.O_TRUNC, os.O_TRUNC)
        # Access mode 3 neither reads nor writes, so Landlock lets it open any file at all.
        yield refuse, name, bits(flags, os.O_ACCMODE, os.O_ACCMODE)
    for command in (F_SETOWN, F_SETOWN_EX, F_SETLEASE, F_NOTIFY, F_SET_RW_HINT):
        yield refuse, "fcntl", bits(1, 0xFFFFFFFF, command)
    # Other families of ioctl aim a socket's signals, or change a file that is only open to read.
    # libseccomp has no "not equal" under a mask, so each bit of the family gets a rule.
    for bit in (1 << place for place in range(8, 16)):
        yield refuse, "ioctl", bits(1, bit, ~TERMINAL_IOCTLS & bit)
    # With a listener of its own, a process that outlived the grader's could grant its own signals.
    yield refuse, "seccomp", bits(1, NEW_LISTENER, NEW_LISTENER)
