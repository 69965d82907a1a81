"""The grader's side of `calls.Signals`: a kernel may signal its own process group, and no more."""

import contextlib
import errno
import os
import select
import struct
import threading

# struct seccomp_notif, of which the id and the first argument matter, and seccomp_notif_resp.
REQUEST, RESPONSE = struct.Struct("Q24xQ40x"), struct.Struct("QqiI")
RECEIVE, SEND, CONTINUE = 0xC0502100, 0xC0182101, 1
PATIENCE_MS = 100


def supervise(listener: int, group: int, stopped: threading.Event) -> None:
    """Answer until the kernel is stopped. After that, every signal of its processes fails."""
    waiting = select.poll()
    waiting.register(listener, select.POLLIN)
    try:
        while not stopped.is_set():
            for _, event in waiting.poll(PATIENCE_MS):
                if not event & select.POLLIN:
                    return
                with contextlib.suppress(OSError):  # The sender may have died meanwhile.
                    _answer(listener, group)
    finally:
        os.close(listener)


def refusal(argument: int, group: int) -> int:
    """The error for a signal whose first argument is this, or 0 if it stays inside the group."""
    target = (argument + 2**31) % 2**32 - 2**31  # The system reads it as a C int.
    try:
        inside = os.getpgid(target) == group if target > 0 else target in (0, -group)
    except ProcessLookupError:
        return errno.ESRCH
    return 0 if inside else errno.EPERM


def _answer(listener: int, group: int) -> None:
    import fcntl  # Windows has none, and a course's configuration imports this module.

    request = bytearray(REQUEST.size)
    fcntl.ioctl(listener, RECEIVE, request)
    number, argument = REQUEST.unpack(request)
    error = refusal(argument, group)
    fcntl.ioctl(listener, SEND, RESPONSE.pack(number, 0, -error, 0 if error else CONTINUE))
