"""The grader's handle on the warm server. It is light, so that the server can start first."""

import contextlib
import json
import os
import socket
import struct
import subprocess
import sys
import tempfile
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

from course_utils.errors import CourseError
from course_utils.limits import ONE_THREAD

MESSAGE = struct.Struct("q")  # With a descriptor: fork. Without: end the kernel of this id.
START = (
    "import gc, sys; gc.disable(); sys.argv[1] in sys.path or sys.path.insert(0, sys.argv[1]); "
    "from course_utils.sandbox.warm import main; main(int(sys.argv[2]))"
)
INHERITED = ["HOME", "LD_LIBRARY_PATH", "MPLCONFIGDIR"]


@dataclass(frozen=True)
class Setting:
    """What the server needs to know of an assignment."""

    confined: bool
    figures: bool = False
    modules: list[str] = field(default_factory=list)  # To import before forking.
    private: list[str] = field(default_factory=list)  # Never readable, wherever they are.
    readable: list[str] = field(default_factory=list)
    user: int | None = None  # Where root cannot confine student code, the id to run it under.
    environment: dict[str, str] = field(default_factory=dict)


class Server:
    def __init__(self) -> None:
        if os.name != "posix":
            raise CourseError("Grading needs Linux or macOS. On Windows, run it inside WSL 2.")
        self.control, theirs = socket.socketpair()
        self.root: Path | None = None
        environment = {name: os.environ[name] for name in INHERITED if name in os.environ} | {
            "PATH": os.pathsep.join([os.path.dirname(sys.executable), "/usr/bin", "/bin"]),
            "TMPDIR": tempfile.gettempdir(),
            "PYTHONUTF8": "1",
            "PYTHONHASHSEED": "0",
            **ONE_THREAD,
        }
        packages = Path(__file__).resolve().parents[2]
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-c", START, packages, str(theirs.fileno())],
                env=environment,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )

    def begin(self, setting: Setting) -> None:
        """Let it import what the assignment needs, while this process does something else."""
        assert self.process.stdin
        if not self.process.stdin.closed:
            with contextlib.suppress(BrokenPipeError), self.process.stdin as pipe:
                pipe.write(json.dumps(asdict(setting)).encode() + b"\n")

    def prepare(self, setting: Setting) -> None:
        """Wait until it is ready to fork, and has found that the sandbox works."""
        assert self.process.stdout
        self.begin(setting)
        if not (reply := self.process.stdout.readline()):
            raise CourseError(
                "The server that runs student code did not start. Its error is above."
            )
        root, problem = json.loads(reply)
        if problem:
            raise CourseError(f"The sandbox failed its trial, so nobody was graded. {problem}")
        self.root = Path(root)

    def fork(self) -> socket.socket:
        """A connection to a new kernel. Any thread or fork of this process may ask."""
        ours, theirs = socket.socketpair()
        with theirs:
            socket.send_fds(self.control, [MESSAGE.pack(0)], [theirs.fileno()])
        return ours

    def release(self, kernel: int) -> None:
        self.control.sendall(MESSAGE.pack(kernel))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        with contextlib.suppress(OSError):
            self.control.shutdown(socket.SHUT_RDWR)
        self.control.close()
        if self.root is None:
            self.process.terminate()
        with self.process:
            pass  # Leaving the block closes the pipes and waits.
