"""What one submission may use."""

import contextlib
import signal
import threading
from collections.abc import Iterator
from dataclasses import dataclass

MB = 2**20
MAX_FILES = 10_000
MAX_PATH_BYTES = 1000
ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}


@dataclass(frozen=True)
class Limits:
    """Time spent waiting for a busy machine is not counted."""

    seconds: float = 10  # For one exercise, or one cell.
    total_seconds: float = 600
    memory_mb: float = 2048
    output_kb: float = 100  # Printed text that is kept, for one cell.
    file_mb: float = 200  # One file, submitted or written.
    disk_mb: float = 1000  # All of them.
    processes: int = 32


class Overran(BaseException):
    """Not an Exception, so that code which catches a case's errors lets it through."""


@contextlib.contextmanager
def processor_time(seconds: float) -> Iterator[None]:
    """Raise `Overran` when this process has used so long. Only the main thread can be stopped."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return

    def expire(*_: object) -> None:
        raise Overran

    previous = signal.signal(signal.SIGVTALRM, expire)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)
