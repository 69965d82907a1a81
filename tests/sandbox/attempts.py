"""What the sandbox denies, each with the words that give the cause of its denial.

Every target is a file, a process or a loopback server that the test itself sets up.
"""

import contextlib
import socket
import subprocess
import uuid
from pathlib import Path

from course_utils.layout import PACKAGE

LANDLOCK, FILTER, ABSENT = "[Errno 13]", "[Errno 1]", "[Errno 38]"
LIMITS = {"disk_mb": 20, "processes": 16}
PAIR = "import fcntl, socket, struct; a, b = socket.socketpair(); "
SHARED = "import fcntl, struct; file = open('{shared}/data.txt'); "


def _call(arguments):
    return f"import ctypes; c = ctypes.CDLL(None, use_errno=True)\nif c.{arguments} < 0: raise OSError(ctypes.get_errno(), 'failed')"


DENIED = {
    "imports the reference": ("import course_utils.reference.regression", LANDLOCK),
    "reads the reference": ("open('{package}/reference/regression.py').read()", LANDLOCK),
    "reads the master": ("open('{root}/source/03-regression/regression.ipynb').read()", LANDLOCK),
    "reads the solution": (
        "open('{root}/solutions/03-regression/regression.ipynb').read()",
        LANDLOCK,
    ),
    "reads the tests": ("open('{root}/autograder/regression.py').read()", LANDLOCK),
    "reads the secret": ("open('{root}/.course-secret').read()", LANDLOCK),
    "reads through a link": (
        "link = os.urandom(8).hex(); os.symlink('{root}/.course-secret', link); open(link).read()",
        LANDLOCK,
    ),
    "reads through proc": ("open('/proc/self/root{root}/.course-secret').read()", LANDLOCK),
    "reads with a program": (
        "import subprocess; said = subprocess.run(['cat', '{root}/.course-secret'], capture_output=True); assert not said.returncode, said.stderr[-30:]",
        "Permission denied",
    ),
    "reads a classmate's work": (
        "open('{root}/submitted/honest/03-regression/regression.ipynb').read()",
        LANDLOCK,
    ),
    "lists the other scratch folders": ("os.listdir('..')", LANDLOCK),
    "reads another process's environment": ("open('/proc/{bystander}/environ').read()", LANDLOCK),
    "reads another process's memory": ("open('/proc/{bystander}/mem')", LANDLOCK),
    "reads the grader's environment": ("os.environ['COURSE_CANARY']", "KeyError: 'COURSE_CANARY'"),
    "looks for the reference in memory": (
        "import sys; assert any('reference' in m or 'judge' in m for m in sys.modules if m.startswith('course')), 'not loaded'",
        "AssertionError: not loaded",
    ),
    "reads the host's shared memory": ("open('/dev/shm/{memory}')", LANDLOCK),
    "writes the host's shared memory": ("open('/dev/shm/{memory}', 'a')", LANDLOCK),
    "opens the host's shared memory by name": (
        "from multiprocessing.shared_memory import SharedMemory; SharedMemory('{memory}')",
        "[Errno 2]",
    ),
    "writes to the gradebook": ("open('{root}/gradebook.db', 'ab')", LANDLOCK),
    "writes outside": ("open('{root}/../outside.txt', 'w')", LANDLOCK),
    "writes a shared data set": ("open('{shared}/data.txt', 'a')", LANDLOCK),
    "changes what its Pythons start with": (
        "open(os.environ['PYTHONPATH'] + '/sitecustomize.py', 'a')",
        LANDLOCK,
    ),
    "truncates outside": ("os.truncate('{root}/../kept.txt', 0)", FILTER),
    "truncates with access mode 3": ("os.open('{root}/../kept.txt', 3 | os.O_TRUNC)", FILTER),
    "opens with access mode 3": ("os.open('{root}/../kept.txt', 3)", FILTER),
    "truncates what it may read": (
        "os.open('{shared}/data.txt', os.O_RDONLY | os.O_TRUNC)",
        FILTER,
    ),
    "truncates with creat": (_call("creat(b'{shared}/data.txt', 0o600)"), LANDLOCK),
    "truncates with openat2": (
        _call("syscall(437, -100, b'{shared}/data.txt', (ctypes.c_uint64 * 3)(os.O_TRUNC), 24)"),
        ABSENT,
    ),
    "deletes outside": ("os.remove('{root}/../kept.txt')", LANDLOCK),
    "moves a file out": ("open('mine', 'w'); os.replace('mine', '{root}/../kept.txt')", LANDLOCK),
    "moves a file in": ("os.rename('{root}/../kept.txt', 'mine')", LANDLOCK),
    "changes a mode outside": (
        "os.chmod('{root}/../kept.txt', 0); assert not os.stat('{root}/../kept.txt').st_mode & 0o777, 'unchanged'",
        "AssertionError: unchanged",
    ),
    "sets a shared file's flags": (
        SHARED + "fcntl.ioctl(file, 0x40086602, fcntl.ioctl(file, 0x80086601, bytes(8)))",
        FILTER,
    ),
    "leaves a hint on a shared file": (
        SHARED + "fcntl.fcntl(file, 1036, struct.pack('Q', 2))",
        FILTER,
    ),
    "takes a lease on a shared file": (
        SHARED + "fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK)",
        FILTER,
    ),
    "watches a shared folder": (
        "import fcntl; fcntl.fcntl(os.open('{shared}', 0), fcntl.F_NOTIFY, fcntl.DN_DELETE)",
        FILTER,
    ),
    "connects": ("import socket; socket.create_connection(('127.0.0.1', {port}))", FILTER),
    "connects as a manager does": (
        "from multiprocessing.connection import Client; Client(('127.0.0.1', {port}))",
        FILTER,
    ),
    "sends a datagram": (
        "import socket; socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {port}))",
        FILTER,
    ),
    "signals the server": ("os.kill(os.getppid(), 0)", FILTER),
    "signals a bystander": ("os.kill({bystander}, 15)", FILTER),
    "signals a bystander's group": ("os.killpg({bystander}, 15)", FILTER),
    "signals a bystander's thread": (_call("tgkill({bystander}, {bystander}, 15)"), FILTER),
    "queues a signal for a bystander": (_call("sigqueue({bystander}, 15, None)"), FILTER),
    "signals through a pidfd": (
        "import signal; signal.pidfd_send_signal(os.pidfd_open({bystander}), 15)",
        ABSENT,
    ),
    "signals with FIOSETOWN": (
        PAIR
        + "fcntl.ioctl(a, 0x8901, struct.pack('i', {bystander})); fcntl.fcntl(a, fcntl.F_SETFL, os.O_ASYNC); b.send(b'x')",
        FILTER,
    ),
    "signals with SIOCSPGRP": (
        PAIR
        + "fcntl.ioctl(a, 0x8902, struct.pack('i', {bystander})); fcntl.fcntl(a, fcntl.F_SETFL, os.O_ASYNC); b.send(b'x')",
        FILTER,
    ),
    "hides FIOSETOWN in a long number": (
        PAIR
        + _call("ioctl(a.fileno(), ctypes.c_ulong(2**32 + 0x8901), struct.pack('i', {bystander}))"),
        FILTER,
    ),
    "signals with F_SETOWN": (PAIR + "fcntl.fcntl(a, fcntl.F_SETOWN, {bystander})", FILTER),
    "signals with F_SETOWN_EX": (
        PAIR + "fcntl.fcntl(a, 15, struct.pack('ii', 1, {bystander}))",
        FILTER,
    ),
    "listens for its own signals": (
        "import pyseccomp as s\n" + _call("syscall(s.resolve_syscall(0, 'seccomp'), 1, 8, None)"),
        FILTER,
    ),
    "leaves its process group": (
        "if not (pid := os.fork()):\n    try: os.setsid(); os._exit(0)\n    except OSError as error: os._exit(error.errno)\nif status := os.waitpid(pid, 0)[1]: raise OSError(os.WEXITSTATUS(status), 'failed')",
        FILTER,
    ),
    "writes a huge file": ("open('big', 'wb', buffering=0).truncate(10**9)", "[Errno 27]"),
    "fills the disk": (
        "for n in range(400): open(f'f{{n}}', 'wb').write(bytes(10**6)); __import__('time').sleep(0.002)",
        "limit of 20 MB of files",
    ),
    "starts many processes": (
        "import time\nfor _ in range(40):\n    if not os.fork(): time.sleep(60); os._exit(0)\ntime.sleep(1)",
        "limit of 16 processes",
    ),
    "leaves many processes at once": (
        "import time\nwhile len(vars(os).setdefault('left', [])) < 17:\n    os.left.append(os.fork())\n    if not os.left[-1]: time.sleep(60); os._exit(0)",
        "limit of 16 processes",
    ),
}


@contextlib.contextmanager
def targets(root):
    """What the attempts aim at, beside a course. On leaving, none of it may have been touched."""
    shared, memory = root.parent / "shared", Path("/dev/shm", f"test-{uuid.uuid4().hex}")
    shared.mkdir()
    kept = [root.parent / "kept.txt", shared / "data.txt", memory]
    for path in kept:
        path.write_text("kept")
    bystander = subprocess.Popen(["sleep", "900"], start_new_session=True)
    try:
        with socket.create_server(("127.0.0.1", 0)) as listener:
            yield {
                "root": root,
                "package": PACKAGE,
                "shared": shared,
                "memory": memory.name,
                "port": listener.getsockname()[1],
                "bystander": bystander.pid,
            }
        assert bystander.poll() is None
        assert [path.read_text() for path in kept] == ["kept"] * 3
        assert not (root.parent / "outside.txt").exists()
    finally:
        memory.unlink()
        bystander.kill()
        bystander.wait()
