"""Where submissions are graded: in this process, in one a core, or on a Dask cluster."""

import contextlib
import functools
import pickle
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass

from course_utils.errors import CourseError, require_extra
from course_utils.grading.plan import Plan, Submission
from course_utils.grading.result import Result
from course_utils.grading.submission import grade_submission
from course_utils.limits import Overran, processor_time
from course_utils.parallel import forked
from course_utils.sandbox.server import Server

JUDGING_SECONDS = 60
_work: dict[str, tuple[Plan, Server]] = {}  # What a cluster's worker grades with, by plan.
_starting = threading.Lock()


@dataclass(frozen=True)
class Workers:
    submit: Callable[[Submission], Future[Result]]
    count: int


@contextlib.contextmanager
def local_workers(plan: Plan, server: Server, jobs: int) -> Iterator[Workers]:
    def at_once(submission: Submission) -> Future[Result]:
        future: Future[Result] = Future()
        future.set_result(_grade_safely(plan, server, submission))
        return future

    if jobs == 1:
        yield Workers(at_once, 1)
        return
    with forked(functools.partial(_grade_safely, plan, server), jobs) as submit:
        yield Workers(submit, jobs)


@contextlib.contextmanager
def cluster_workers(plan: Plan, address: str) -> Iterator[Workers]:
    """The plan and each submission travel as data, so the machines need share no disk."""
    require_extra("cluster", "distributed")
    from distributed import Client

    with Client(address, set_as_default=False) as client:
        # A task, unlike scattered data, can be computed again when its worker is lost.
        shared = client.submit(pickle.loads, pickle.dumps(plan), pure=False)
        executor = client.get_executor(pure=False, retries=2)
        try:
            threads = max(1, sum(client.nthreads().values()))
            yield Workers(lambda each: executor.submit(_grade_remotely, shared, each), threads)
        finally:
            executor.shutdown(wait=False)
            client.run(_leave, plan.fingerprint, on_error="ignore")


def _grade_remotely(plan: Plan, submission: Submission) -> Result:
    with _starting:
        if plan.fingerprint not in _work:
            server = Server()
            server.prepare(plan.setting)
            _work[plan.fingerprint] = plan, server
    return _grade_safely(*_work[plan.fingerprint], submission)


def _leave(fingerprint: str) -> None:
    if fingerprint in _work:
        _work.pop(fingerprint)[1].__exit__()


def _grade_safely(plan: Plan, server: Server, submission: Submission) -> Result:
    """A fault of the machine stops the run. Any other surprise costs one submission a look."""
    seconds = JUDGING_SECONDS + sum(master.budget for master in plan.masters)  # For the baselines.
    try:
        with processor_time(seconds):  # A view can be slow on a result that is absurd.
            return grade_submission(plan, server, submission)
    except Overran:
        return Result(set_aside=f"judging its results took over {seconds:g} seconds")
    except (CourseError, OSError):
        raise
    except Exception as error:
        return Result(set_aside=f"the grader failed on it: {error!r}", retry=True)
