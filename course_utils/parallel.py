"""One function, called in a process on each core. The processes end when their parent does."""

import contextlib
import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from typing import Any, TypeVar, cast

from threadpoolctl import threadpool_limits

from course_utils.limits import ONE_THREAD

Item = TypeVar("Item")
Answer = TypeVar("Answer")
_work: list[Callable[[Any], Any]] = []  # In a worker, the function that it was forked with.


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def side_by_side(work: Callable[[Item], Answer], items: Sequence[Item]) -> Iterator[Answer]:
    """`map`, on every core where a fork is safe."""
    jobs = min(available_cores(), len(items)) if sys.platform == "linux" else 1
    if jobs < 2:
        yield from map(work, items)
        return
    with forked(work, jobs) as submit:
        for future in list(map(submit, items)):
            yield future.result()


@contextlib.contextmanager
def forked(work: Callable[[Item], Answer], jobs: int) -> Iterator[Callable[[Item], Future[Answer]]]:
    """A way to hand `work` an item. Items and answers are pickled, and `work` is not."""
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("fork"), _join, (work,))
    try:
        yield lambda item: pool.submit(_call, item)
    except BaseException:
        for worker in list(pool._processes.values()):  # Else they finish what they have begun.
            worker.kill()
        # One may have died halfway through an answer, for the rest of which the pool would wait.
        cast(Any, pool)._result_queue._writer.close()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _join(work: Callable[[Any], Any]) -> None:
    def leave_with_parent(parent: Any = multiprocessing.parent_process()) -> None:  # noqa: B008
        parent.join()
        os._exit(1)

    _work[:] = [work]
    gc.freeze()  # A collection would otherwise copy every page of the parent's.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threadpool_limits(1)
    os.environ.update(ONE_THREAD)  # For the libraries that are not loaded yet.
    threading.Thread(target=leave_with_parent, daemon=True).start()


def _call(item: Any) -> Any:
    return _work[0](item)
