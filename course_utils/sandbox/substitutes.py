"""What the standard library takes from outside the sandbox, made from the scratch folder instead.

/dev/shm and named sockets are closed, since submissions could meet there. A copy of this file is
the `sitecustomize` of each Python that student code starts, so it imports nothing of ours.
"""

import _multiprocessing
import _posixshmem
import ctypes
import errno
import mmap
import os
import shutil
import tempfile
from collections.abc import Callable
from multiprocessing import connection, context, heap, synchronize
from typing import Any, Self

CORES = "PYTHON_CPU_COUNT"  # Python itself reads it from version 3.13.
SEMAPHORE_BYTES, TOKEN_BYTES = 32, 8
_libc = ctypes.CDLL(None)
_SemLock: Any = _multiprocessing.SemLock


def install() -> None:
    replacements = [
        (_multiprocessing, "SemLock", SemLock),
        (_multiprocessing, "sem_unlink", _unlink),
        (synchronize, "sem_unlink", _unlink),
        (_posixshmem, "shm_open", _open),
        (_posixshmem, "shm_unlink", _unlink),
        (heap.Arena, "_dir_candidates", []),
        (connection, "SocketListener", Listener),
        (connection, "SocketClient", _call),
        # A fork server is reached by a named socket. Spawning differs from it only in speed.
        (context.ForkServerProcess, "_Popen", staticmethod(context.SpawnProcess._Popen)),
        (os, "rename", _across_folders(os.rename)),
        (os, "replace", _across_folders(os.replace)),
    ]
    for owner, name, replacement in replacements:
        setattr(owner, name, replacement)


def show_cores(count: int) -> None:
    """Pools take their size from the number of cores, and must fit the limit on processes."""
    os.environ[CORES] = str(count)
    os.cpu_count = lambda: count
    if usable := getattr(os, "sched_getaffinity", None):
        vars(os)["sched_getaffinity"] = lambda pid: set(sorted(usable(pid))[:count])


def _path(name: str) -> str:
    return os.path.join(tempfile.gettempdir(), ".shared-" + name.lstrip("/"))


def _open(name: str, flags: int, mode: int = 0o600) -> int:
    return os.open(_path(name), flags, mode)


def _unlink(name: str) -> None:
    os.unlink(_path(name))


class SemLock(_SemLock):
    """The standard lock, around a semaphore in shared memory. One with a name is in a file."""

    name: str | None = None

    def __new__(cls, kind: int, value: int, maxvalue: int, name: str, unlink: bool) -> Self:
        lock = cls._rebuild(0, kind, maxvalue, None if unlink else name, os.O_CREAT | os.O_EXCL)
        if _libc.sem_init(ctypes.c_void_p(lock.handle), 1, value):
            raise OSError(errno.EINVAL, os.strerror(errno.EINVAL))
        return lock

    @classmethod
    def _rebuild(cls, _: int, kind: int, maxvalue: int, name: str | None, flags: int = 0) -> Self:
        if name is None:
            memory = mmap.mmap(-1, SEMAPHORE_BYTES)
        else:
            with open(_open(name, os.O_RDWR | flags), "r+b") as file:
                file.truncate(SEMAPHORE_BYTES)
                memory = mmap.mmap(file.fileno(), SEMAPHORE_BYTES)
        address = ctypes.addressof(ctypes.c_char.from_buffer(memory))
        lock: Self = super()._rebuild(address, kind, maxvalue, None)  # A name would be opened.
        lock.name, lock.memory = name, memory
        return lock


class Pipes(connection.Connection):
    """A two-way connection made of two named pipes."""

    def __init__(self, reading: str, writing: str) -> None:
        # Neither waits for the other end, whose process may be ended at any moment.
        super().__init__(_open(reading, os.O_RDONLY | os.O_NONBLOCK))
        os.set_blocking(self.fileno(), True)
        self.out: Any = connection.Connection(_open(writing, os.O_RDWR), readable=False)

    def _send_bytes(self, data: bytes) -> None:
        self.out._send_bytes(data)

    def close(self) -> None:
        super().close()
        self.out.close()


class Listener:
    """For `Manager`: a named pipe, on which each caller says what its own two are called."""

    _last_accepted = None

    def __init__(self, address: str, family: str, backlog: int = 1) -> None:
        if family != "AF_UNIX":
            raise PermissionError(errno.EPERM, os.strerror(errno.EPERM))
        os.mkfifo(address)
        self._address, self.callers = address, open(address, "r+b", buffering=0)  # noqa: SIM115

    def accept(self) -> Pipes:
        token = self.callers.read(TOKEN_BYTES).hex()
        pipes = Pipes(token + "-up", token + "-down")
        for way in ("-up", "-down"):
            _unlink(token + way)
        pipes.send_bytes(b"")
        return pipes

    def close(self) -> None:
        self.callers.close()
        os.unlink(self._address)


def _call(address: str) -> Pipes:
    if not isinstance(address, str):
        raise PermissionError(errno.EPERM, os.strerror(errno.EPERM))
    token = os.urandom(TOKEN_BYTES).hex()
    # Without blocking, this fails at once if nobody listens.
    with open(os.open(address, os.O_WRONLY | os.O_NONBLOCK), "wb") as listener:
        for way in ("-up", "-down"):
            os.mkfifo(_path(token + way))
        pipes = Pipes(token + "-down", token + "-up")
        listener.write(bytes.fromhex(token))
    pipes.poll(None)  # Until it is accepted, a read would find the end of the file.
    pipes.recv_bytes()
    return pipes


def _across_folders(rename: Callable[..., None]) -> Callable[..., None]:
    """Landlock 1 treats every folder as another disk, so do as `mv` does between disks."""

    def move(src: Any, dst: Any, **descriptors: int | None) -> None:
        try:
            return rename(src, dst, **descriptors)
        except OSError as error:
            if error.errno != errno.EXDEV or any(descriptors.values()):
                raise
        source, target = os.path.abspath(os.fsdecode(src)), os.path.abspath(os.fsdecode(dst))
        beside = os.path.join(os.path.dirname(target), "." + os.urandom(TOKEN_BYTES).hex())
        remove: Callable[[str], None] = os.unlink
        if os.path.isdir(source) and not os.path.islink(source):
            shutil.copytree(source, beside, symlinks=True)
            remove = shutil.rmtree
        else:
            shutil.copy(source, beside, follow_symlinks=False)
        try:
            rename(beside, target)  # So that what may be replaced is still the system's rule.
        except OSError:
            remove(beside)
            raise
        remove(source)

    move.__module__, move.__qualname__ = "os", rename.__name__  # So that a pool can pickle it.
    return move


if __name__ == "sitecustomize":
    install()
    show_cores(int(os.environ[CORES]))
