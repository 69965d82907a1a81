"""`course grade`: grade what is new or changed in `submitted/`."""

import contextlib
import functools
import shutil
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field, replace
from datetime import datetime

from course_utils.course import Course
from course_utils.errors import CourseError
from course_utils.files import digest, write_folder
from course_utils.gradebook.cells import register_cells
from course_utils.gradebook.grades import Grades
from course_utils.gradebook.groups import Group, read_groups
from course_utils.gradebook.hand_ins import read_hand_in, stamp_of
from course_utils.gradebook.made_up import refuse_a_mixed_class
from course_utils.gradebook.origin import Origin
from course_utils.gradebook.record import Record
from course_utils.gradebook.schema import open_gradebook
from course_utils.grading.intake import NOTEBOOK_NAME, fingerprint_of
from course_utils.grading.plan import Plan, Submission
from course_utils.grading.result import Result, SetAside
from course_utils.grading.submission import working_files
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
    old: Record
    seen: Record  # What is known of the hand-in before it is graded.
    timestamp: datetime | None = None


def grade(
    course: Course,
    request: Request,
    server: Server,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Summary:
    name, language = request.assignment, language_of(course, request.assignment)
    confined = not (request.unconfined or course.settings.unconfined)
    reason = "" if request.scheduler else unavailable()
    if language != "python":
        reason = f"{name} is in {language}, and the sandbox runs only Python"
    if confined and reason:
        raise CourseError(
            f"Student code cannot be confined here: {reason}. If you trust it with your files, "
            "run `course grade --unconfined`, or set c.CourseGrader.unconfined = True."
        )
    groups = read_groups(course, name)
    students = _students(course, request, groups)
    here = server if language == "python" and not request.scheduler else None
    plan = make_plan(course, name, confined, request.render, server=here)
    refuse_a_mixed_class(course)
    with course.lock("grading"), open_gradebook(course) as book:  # A second run waits here.
        grades = Grades(course, book, name)
        summary = Summary(name, grades.totals(), language)  # Before a dropped exercise's points go.
        summary.set_aside |= {g.members[0]: g.problem for g in groups.values() if g.problem}
        register_cells(course, book, plan)
        grades.refresh()
        if language == "python":
            _check_secret(course, grades, plan, request)
            batch = _Batch(
                course, request, plan, grades, summary, lambda n: progress(n, len(students))
            )
            batch.run(students, server)
        else:
            run_stock(course, name, students if groups or request.students else [], request.force)
            summary.graded = students
        summary.after, summary.waiting = grades.totals(), grades.waiting()
        return summary


def _students(course: Course, request: Request, groups: dict[str, Group]) -> list[str]:
    """Of a group, only the member whose hand-in counts."""
    (students,) = map(sorted, course.hand_ins([request.assignment]).values())
    holders = {student: group.holder or student for student, group in groups.items()}
    wanted = [holders.get(student, student) for student in request.students]
    if absent := set(wanted) - set(students):
        raise CourseError(
            f"{', '.join(sorted(absent))} has no submission for {request.assignment}."
        )
    if not students:
        raise CourseError(
            f"Nothing has been submitted for {request.assignment}. "
            "Use `course collect` or `nbgrader collect`, or try it out with `course simulate`."
        )
    return [
        s for s in dict.fromkeys(wanted or students) if s not in groups or groups[s].holder == s
    ]


def _check_secret(course: Course, grades: Grades, plan: Plan, request: Request) -> None:
    if not any(master.fingerprints for master in plan.masters):
        return
    used, ours = grades.secret_digest(), digest(secret_of(course.root))
    if used not in (None, ours) and not (request.force and not request.students):
        raise CourseError(
            f"{request.assignment} was graded with another secret, and so on other hidden cases. "
            f"Copy {SECRET_FILE} from the course that graded it, privately, into {course.root}. "
            "To grade everyone again with this secret, use --force."
        )
    if used != ours:
        grades.set_secret_digest(ours)


class _Batch:
    def __init__(
        self,
        course: Course,
        request: Request,
        plan: Plan,
        grades: Grades,
        summary: Summary,
        progress: Callable[[int], None],
    ) -> None:
        self.course, self.request, self.plan, self.grades = course, request, plan, grades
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

    def _pending(self, students: list[str]) -> Iterator[_Pending]:
        course, request, plan = self.course, self.request, self.plan
        waiting, times, touched = self.grades.waiting(), self.grades.timestamps(), {}
        for student in students:
            folder, old = (
                course.path("submitted", plan.assignment, student),
                self.grades.record(student),
            )
            seen = Record(
                stamp=stamp_of(folder, plan.limits, course.directory.ignore),
                origin=Origin.read(folder),
                rendered=request.render or (old.rendered and not request.force),
            )
            try:
                files, timestamp = read_hand_in(course, plan.assignment, student)
            except SetAside as reason:
                pending = _Pending(Submission(student, {}), old, seen)
                self._store(pending, Result(set_aside=str(reason), retry=True))
                continue
            seen = replace(seen, submission=fingerprint_of(files), plan=plan.fingerprint)
            whole = old.set_aside or (
                student in self.summary.before
                and course.path("autograded", plan.assignment, student).is_dir()
                and timestamp == times.get(student)  # The course's time zone may have changed.
            )
            # Whatever stood in a test's way may have gone, unless a person has marked it since.
            blocked = any(
                (student, (n, test)) in waiting for n, o in old.obstacles.items() for test in o
            )
            if whole and old.is_of(seen) and not (request.force or blocked):
                if seen.stamp != old.stamp:
                    touched[student] = replace(old, stamp=seen.stamp)
                self.summary.add(student, old, fresh=False)
                self.progress(self.summary.seen)
            else:
                known = {} if request.force else old.still_valid(plan, seen.submission)
                yield _Pending(
                    Submission(student, files, seen.rendered, known), old, seen, timestamp
                )
        self.grades.store_records(touched)

    def _workers(self, server: Server, students: int) -> contextlib.AbstractContextManager[Workers]:
        @functools.cache
        def prepared() -> Server:
            server.prepare(self.plan.setting)
            return server

        plan = self.plan.rehearsed(prepared)
        if self.request.scheduler:
            return cluster_workers(plan, self.request.scheduler)
        return local_workers(
            plan, prepared(), min(self.request.jobs or available_cores(), students)
        )

    def _collect(self, running: dict[Future[Result], _Pending], keep: int) -> None:
        while len(running) > keep:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                self._store(running.pop(future), future.result())

    def _store(self, pending: _Pending, result: Result) -> None:
        """The folder is written first. Until the gradebook has the result, it is done again."""
        submission, old = pending.submission, pending.old
        folder = self.course.path("autograded", self.plan.assignment, submission.student)
        if result.set_aside:
            shutil.rmtree(folder, ignore_errors=True)
        else:
            files = working_files(self.plan, submission)
            files = {
                n: d for n, d in files.items() if not any(map(NOTEBOOK_NAME.search, n.split("/")))
            }
            graded = {f"{n}.ipynb": e.notebook for n, e in result.notebooks.items() if e.notebook}
            write_folder(folder, files | graded)
        new = old.after(pending.seen, self.plan, result)
        self.grades.store(submission.student, pending.timestamp, result, old, new)
        self.summary.add(submission.student, new, fresh=True)
        self.progress(self.summary.seen)
