"""The warm server: it imports the scientific stack once, and forks a kernel for each request.

It is in a session of its own, and lives until the grader's end of its socket closes. So even when
the grader is killed, it is there to end the kernels and remove their folders.
"""

import contextlib
import fcntl
import gc
import importlib
import json
import os
import pickle
import resource
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import traceback
from pathlib import Path
from typing import Any, NoReturn

from course_utils.limits import MB, Limits
from course_utils.sandbox.confine import Confinement, OtherUser, die_with_parent
from course_utils.sandbox.first_uses import use_libraries
from course_utils.sandbox.pools import fit_pools_to, fork_joblib_workers, install_substitutes
from course_utils.sandbox.server import MESSAGE
from course_utils.sandbox.trial import trial

PREFIX = "course-grader-"
ENDING = (signal.SIGTERM, signal.SIGHUP)


Guard = Confinement | OtherUser | None


def main(descriptor: int) -> None:
    control, children = socket.socket(fileno=descriptor), set[int]()

    def leave(*_: object) -> NoReturn:
        signal.pthread_sigmask(signal.SIG_BLOCK, ENDING)
        for child in children:
            _end(child, root)
        _remove(root)
        os._exit(0)  # Tearing down the scientific stack would keep the grader waiting.

    signal.pthread_sigmask(signal.SIG_BLOCK, ENDING)
    _sweep()
    root = Path(tempfile.mkdtemp(prefix=PREFIX))
    fcntl.flock(os.open(root, os.O_RDONLY), fcntl.LOCK_EX)
    for number in ENDING:
        signal.signal(number, leave)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, ENDING)
    try:
        os.environ["IPYTHONDIR"] = str(root / "ipython")
        os.chdir(root)
        _warm_up()
        if settings := json.loads(sys.stdin.readline() or "null"):
            confinement = _prepare(settings, root)
            problem = _try_out(confinement, root, settings["readable"]) if confinement else ""
            os.write(1, json.dumps([str(root), problem]).encode() + b"\n")
            if not problem:
                _serve(control, root, confinement, children)
    except ConnectionError:
        pass
    except Exception:
        traceback.print_exc()
    leave()


def _warm_up() -> None:
    from coursekit.replay import kernel

    with contextlib.redirect_stdout(sys.stderr):
        fork_joblib_workers()
        fit_pools_to(Limits.processes)  # A module may count the cores when it is imported.
        kernel.warm_shell()


def _prepare(settings: dict[str, Any], root: Path) -> Guard:
    os.environ.update(settings["environment"])
    guarded = settings["confined"] or settings["user"] is not None
    startup = [str(install_substitutes(root))] if guarded else []
    with contextlib.redirect_stdout(sys.stderr):
        for module in settings["modules"]:
            # One that fails here fails in the notebook too, where the error has a place to go.
            if module.partition(".")[0] != "course_utils":
                with contextlib.suppress(Exception):
                    importlib.import_module(module)
        use_libraries(settings["modules"], settings["figures"])
    import matplotlib

    extra = [*settings["readable"], matplotlib.get_cachedir(), *startup]
    private = [*settings["private"], str(root)]
    confinement: Guard = Confinement(private, extra) if settings["confined"] else None
    if guarded and not confinement:
        confinement = OtherUser(settings["user"], root)
    gc.freeze()  # A collection in a child would otherwise copy every page.
    gc.enable()
    return confinement


def _try_out(confinement: Confinement | OtherUser, root: Path, named: list[str]) -> str:
    """What a child that is confined as a kernel is finds wrong, or ""."""
    (bait := root / "bait").touch(0o600)
    reading, writing = os.pipe()
    if (child := os.fork()) == 0:
        try:
            scratch = _move_in(root, {}, Limits())
            problem = trial(lambda: confinement.enter(scratch), confinement.allowed, named, bait)
            os.write(writing, json.dumps(problem).encode())
        except Exception:
            traceback.print_exc()
        finally:
            os._exit(0)
    os.close(writing)
    with open(reading) as pipe:
        found: str = json.loads(pipe.read() or '"Its process died. Any error is above."')
    _end(child, root)
    return found


def _serve(control: socket.socket, root: Path, confinement: Guard, children: set[int]) -> None:
    while True:
        message, descriptors, *_ = socket.recv_fds(control, MESSAGE.size, 1)
        if not message:
            return
        if descriptors:
            child = os.fork()
            if child == 0:
                _become_kernel(descriptors[0], root, confinement)
            children.add(child)
            os.close(descriptors[0])
        elif (child := MESSAGE.unpack(message)[0]) in children:
            _end(child, root)
            children.remove(child)


def _become_kernel(descriptor: int, root: Path, confinement: Guard) -> NoReturn:
    from coursekit.replay import kernel

    try:
        os.setsid()
        die_with_parent()
        for number in ENDING:
            signal.signal(number, signal.SIG_DFL)
        kernel.silence()
        os.closerange(3, descriptor)
        os.closerange(descriptor + 1, 1024)
        incoming, outgoing = open(descriptor, "rb"), open(os.dup(descriptor), "wb")  # noqa: SIM115
        listeners = []
        try:
            scratch = _move_in(root, *pickle.load(incoming))
            if confinement and (listener := confinement.enter(scratch)) is not None:
                listeners.append(listener)
            greeting: Any = os.getpid()
        except Exception as error:
            greeting = repr(error)
        with socket.socket(fileno=os.dup(descriptor)) as connection:
            socket.send_fds(connection, [json.dumps(greeting).encode()], listeners)
        for listener in listeners:
            os.close(listener)  # With it, student code could grant its own signals.
        if isinstance(greeting, int):
            kernel.serve(incoming, outgoing)
    finally:
        os._exit(0)


def _move_in(root: Path, files: dict[str, bytes], limits: Limits) -> Path:
    scratch = root / str(os.getpid())
    scratch.mkdir()
    os.chdir(scratch)
    for name, content in files.items():
        (scratch / name).parent.mkdir(parents=True, exist_ok=True)
        (scratch / name).write_bytes(content)
    os.environ.update(HOME=str(scratch), TMPDIR=str(scratch), JOBLIB_TEMP_FOLDER=str(scratch))
    tempfile.tempdir = str(scratch)
    fit_pools_to(int(limits.processes))
    caps = {
        resource.RLIMIT_FSIZE: int(limits.file_mb * MB),
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_NOFILE: 256,
    }
    if sys.platform == "linux":
        inherited = int(Path("/proc/self/statm").read_text().split()[5]) * resource.getpagesize()
        caps[resource.RLIMIT_DATA] = inherited + int(limits.memory_mb * MB)
    for kind, wanted in caps.items():
        ceiling = resource.getrlimit(kind)[1]
        value = wanted if ceiling == resource.RLIM_INFINITY else min(wanted, ceiling)
        resource.setrlimit(kind, (value, value))
    os.nice(5)  # The watchdog must get a turn, however many processes it is watching.
    return scratch


def _end(child: int, root: Path) -> None:
    for kill in (os.kill, os.killpg):
        with contextlib.suppress(OSError):
            kill(child, signal.SIGKILL)
    with contextlib.suppress(ChildProcessError):
        os.waitpid(child, 0)
    _remove(root / str(child))


def _remove(folder: Path) -> None:
    try:
        shutil.rmtree(folder)
    except (OSError, RecursionError):  # Student code can lock folders, or nest them very deep.
        for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
            subprocess.run([*command, folder], capture_output=True)


def _sweep() -> None:
    """Remove the folders of servers that were themselves killed. A living one holds a lock."""
    for folder in Path(tempfile.gettempdir()).glob(PREFIX + "*"):
        with contextlib.suppress(OSError):
            status = folder.lstat()
            if status.st_uid == os.getuid() and time.time() - status.st_mtime > 5:
                lock = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
                try:
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    _remove(folder)
                finally:
                    os.close(lock)
