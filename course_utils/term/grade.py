"""`course grade`: grade what is new or changed in `submitted/`."""

import contextlib
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field, replace
from datetime import datetime

from filelock import FileLock
from nbgrader.utils import parse_utc

from course_utils.course import Course
from course_utils.errors import CourseError
from course_utils.files import digest, write_folder
from course_utils.gradebook import receipts
from course_utils.gradebook.cells import register
from course_utils.gradebook.grades import Ledger
from course_utils.gradebook.receipts import Receipt
from course_utils.grading.intake import fingerprint_of, read_folder
from course_utils.grading.marking import failing_tests, working_files
from course_utils.grading.records import Plan, Result, SetAside, Submission
from course_utils.grading.workers import Workers, cluster_workers, local_workers
from course_utils.layout import SECRET_FILE, secret_of
from course_utils.parallel import available_cores
from course_utils.sandbox.confine import unavailable
from course_utils.sandbox.server import Server
from course_utils.term.planning import language_of, make_plan
from course_utils.term.stock import run_stock
from course_utils.term.summary import Summary


@dataclass(frozen=True)
class Request:
    assignment: str
    students: list[str] = field(default_factory=list)  # Empty for everyone.
    jobs: int | None = None
    force: bool = False
    render: bool = False
    unconfined: bool = False
    scheduler: str = ""


@dataclass(frozen=True)
class _Pending:
    submission: Submission
    fingerprint: str
    timestamp: datetime | None
    old: Receipt


def grade(
    course: Course,
    request: Request,
    server: Server,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Summary:
    language = language_of(course, request.assignment)
    confined = language == "python" and not (request.unconfined or course.settings.unconfined)
    if confined and not request.scheduler and (reason := unavailable()):
        raise CourseError(
            f"Student code cannot be confined here: {reason}. If you trust it with your files, "
            "run `course grade --unconfined`, or set c.CourseGrader.unconfined = True."
        )
    students = _students(course, request)
    plan = make_plan(course, request.assignment, confined, request.render)
    folder = receipts.folder_of(course, request.assignment)
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.parent / "lock"), course.gradebook() as book:  # A second run waits here.
        book.update_or_create_assignment(request.assignment)
        # Before registering, which takes a dropped exercise's points away.
        summary = Summary(request.assignment, Ledger(course, book, request.assignment).totals())
        register(course, book, plan)
        ledger = Ledger(course, book, request.assignment)
        if language != "python":
            return _by_nbgrader(course, request, ledger, replace(summary, language=language))
        _check_secret(course, ledger, plan, request)
        batch = _Batch(course, request, plan, ledger, summary, lambda n: progress(n, len(students)))
        batch.run(students, server)
        return summary


def _by_nbgrader(course: Course, request: Request, ledger: Ledger, summary: Summary) -> Summary:
    run_stock(course, request.assignment, request.students, request.force)
    summary.after = ledger.totals()
    summary.graded = request.students or list(summary.after)
    return summary


def _students(course: Course, request: Request) -> list[str]:
    excluded = course.directory.student_id_exclude.split(",")
    students = [s for s in course.students("submitted", request.assignment) if s not in excluded]
    if absent := set(request.students) - set(students):
        raise CourseError(
            f"{', '.join(sorted(absent))} has no submission for {request.assignment}."
        )
    if not students:
        raise CourseError(
            f"Nothing has been submitted for {request.assignment}. "
            "Use `course collect` or `nbgrader collect`, or try it out with `course simulate`."
        )
    return list(dict.fromkeys(request.students)) or students


def _check_secret(course: Course, ledger: Ledger, plan: Plan, request: Request) -> None:
    if not any(master.suite for master in plan.masters):
        return
    used, ours = ledger.secret_digest(), digest(secret_of(course.root))
    if used not in (None, ours) and not (request.force and not request.students):
        raise CourseError(
            f"{request.assignment} was graded with another secret, and so on other hidden cases. "
            f"Copy {SECRET_FILE} from the course that graded it, privately, into {course.root}. "
            "To grade everyone again with this secret, use --force."
        )
    if used != ours:
        ledger.set_secret_digest(ours)


class _Batch:
    def __init__(
        self,
        course: Course,
        request: Request,
        plan: Plan,
        ledger: Ledger,
        summary: Summary,
        progress: Callable[[int], None],
    ) -> None:
        self.course, self.request, self.plan, self.ledger = course, request, plan, ledger
        self.summary, self.progress = summary, progress

    def run(self, students: list[str], server: Server) -> None:
        running: dict[Future[Result], _Pending] = {}
        with contextlib.ExitStack() as stack:
            workers = None
            for pending in self._pending(students):
                workers = workers or stack.enter_context(self._workers(server, len(students)))
                running[workers.submit(pending.submission)] = pending
                # Only a few are in memory at once, however large the class.
                self._collect(running, keep=2 * workers.count if workers.count > 1 else 0)
            self._collect(running, keep=0)
        self.summary.after = self.ledger.totals()

    def _pending(self, students: list[str]) -> Iterator[_Pending]:
        course, request, plan = self.course, self.request, self.plan
        for student in students:
            old = receipts.read(course, plan.assignment, student)
            try:
                folder = course.path("submitted", plan.assignment, student)
                files = read_folder(folder, plan.limits, course.directory.ignore)
                timestamp = _timestamp(files)
            except (SetAside, OSError) as reason:
                self._store(
                    _Pending(Submission(student, {}), "", None, old), Result(set_aside=str(reason))
                )
                continue
            fingerprint = fingerprint_of(files)
            render = request.render or (old.rendered and not request.force)
            stored = (
                student in self.summary.before
                and course.path("autograded", plan.assignment, student).is_dir()
            )
            same = (old.submission, old.plan, old.rendered) == (
                fingerprint,
                plan.fingerprint,
                render,
            )
            if same and not request.force and (stored or old.set_aside):
                self.summary.add(student, old, fresh=False)
                self.progress(self.summary.seen)
            else:
                known = {} if request.force else old.still_valid(plan, fingerprint)
                yield _Pending(
                    Submission(student, files, render, known), fingerprint, timestamp, old
                )

    def _workers(self, server: Server, students: int) -> contextlib.AbstractContextManager[Workers]:
        plan = self.plan
        ordinary = not all(master.sheet for master in plan.masters)
        if ordinary or not self.request.scheduler:
            server.prepare(plan.setting)
        masters = [
            m if m.sheet else replace(m, broken=failing_tests(plan, server, m))
            for m in plan.masters
        ]
        plan = replace(plan, masters=masters)
        if self.request.scheduler:
            return cluster_workers(plan, self.request.scheduler)
        return local_workers(plan, server, min(self.request.jobs or available_cores(), students))

    def _collect(self, running: dict[Future[Result], _Pending], keep: int) -> None:
        while len(running) > keep:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                self._store(running.pop(future), future.result())

    def _store(self, pending: _Pending, result: Result) -> None:
        submission = pending.submission
        if not result.set_aside:
            self._write_folder(submission, result)
            self.ledger.record(submission.student, pending.timestamp, result, pending.old.answers)
        receipt = Receipt.of(self.plan, pending.fingerprint, submission.render, result, pending.old)
        receipts.write(self.course, self.plan.assignment, submission.student, receipt)
        self.summary.add(submission.student, receipt, fresh=True)
        self.progress(self.summary.seen)

    def _write_folder(self, submission: Submission, result: Result) -> None:
        folder = self.course.path("autograded", self.plan.assignment, submission.student)
        contents = working_files(self.plan, submission)
        contents |= {
            f"{name}.ipynb": m.notebook for name, m in result.notebooks.items() if m.notebook
        }
        write_folder(folder, contents)


def _timestamp(files: dict[str, bytes]) -> datetime | None:
    text = files.get("timestamp.txt", b"").decode("utf-8-sig", errors="replace").strip()
    try:
        return parse_utc(text) if text else None
    except (ValueError, OverflowError):
        raise SetAside(f"its timestamp.txt holds {text[:40]!r}, which is not a time") from None
