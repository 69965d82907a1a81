"""A kernel in an ordinary child process, on any system. It has a time limit and no sandbox."""

import contextlib
import subprocess
import sys
import threading
from pathlib import Path
from typing import IO, cast

KIT_PARENT = str(Path(__file__).resolve().parents[2])
START = "import sys; sys.path[0] = sys.argv[1]; from coursekit.replay.kernel import main; main()"
START_UP_SECONDS = 120


class LocalProcess:
    def __init__(self, folder: Path, seconds: float = 30) -> None:
        self.seconds, self.extra, self.reason = seconds, START_UP_SECONDS, ""
        self.timer = threading.Timer(0, self._expire)
        self.child = subprocess.Popen(
            [sys.executable, "-c", START, KIT_PARENT],
            cwd=folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self.outgoing = cast(IO[bytes], self.child.stdin)
        self.incoming = cast(IO[bytes], self.child.stdout)

    def restart_clock(self, budget: float = 0) -> None:
        self.timer.cancel()
        limit = budget or self.seconds
        self.timer, self.extra = threading.Timer(limit + self.extra, self._expire, [limit]), 0
        self.timer.start()

    def left_too_much(self) -> bool:
        return False

    def stop(self) -> str:
        self.timer.cancel()
        self.child.kill()
        with contextlib.suppress(OSError), self.child:
            pass  # Leaving the block closes the pipes and waits.
        return self.reason

    def _expire(self, limit: float) -> None:
        self.reason = f"It did not finish within {limit:g} seconds."
        self.child.kill()
