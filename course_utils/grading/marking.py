"""Grading one submission: find its notebooks, repair them, run them confined, and judge."""

import contextlib
import math
from dataclasses import replace

from course_utils.checks.judge import Verdict, judge
from course_utils.files import digest
from course_utils.grading.inert import Outputs, notebook_bytes
from course_utils.grading.intake import find_notebooks, own_files
from course_utils.grading.records import (
    Marked,
    Master,
    Plan,
    Result,
    SetAside,
    Submission,
    is_test,
    role,
)
from course_utils.grading.repair import Placed, Repaired, repair
from course_utils.layout import TEST_PREFIX
from course_utils.sandbox.server import Server
from course_utils.sandbox.watched import OutOfTime, Sandbox
from coursekit.replay.cells import Cell, Options, Step, as_answered, program, rejoined
from coursekit.replay.session import Session, SetupFailed

BROKEN_TEST = "The course's own solution fails this test, so a person will mark it."


def mark(plan: Plan, server: Server, submission: Submission) -> Result:
    try:
        found = find_notebooks(submission.files, plan.masters)
        result, spent = Result(), 0.0
        for master in plan.masters:
            if master.name not in found:
                result.repairs.append(f"{master.name}.ipynb was not handed in, and earns 0")
                result.notebooks[master.name] = _not_handed_in(master)
                continue
            name, cells = found[master.name]
            if name != f"{master.name}.ipynb":
                result.repairs.append(f"found the notebook as {name}")
            sandbox = Sandbox(server, plan.limits, working_files(plan, submission, name), spent)
            marked, notes = _mark_notebook(master, cells, sandbox, submission)
            result.notebooks[master.name], spent = marked, sandbox.spent
            result.repairs.extend(notes)
        if spent > plan.limits.total_seconds:
            raise OutOfTime
        return result
    except SetAside as reason:
        return Result(set_aside=str(reason))
    except OutOfTime:
        return Result(
            set_aside=f"it ran past the limit of {plan.limits.total_seconds:g} seconds in all"
        )
    except SetupFailed as error:
        return Result(
            set_aside=f"the course's own set-up cell failed, so nothing is charged: {error}"
        )


def working_files(plan: Plan, submission: Submission, notebook: str = "") -> dict[str, bytes]:
    """The student's files, under the course's own versions of its support files."""
    theirs = own_files(submission.files, notebook)
    files = theirs | plan.support | {name: theirs[name] for name in plan.editable if name in theirs}
    folders = {name[:at] for name in files for at, letter in enumerate(name) if letter == "/"}
    clashing = {name for name in folders.intersection(files) if name in plan.support}
    return {
        name: data
        for name, data in files.items()
        if name in plan.support
        or not (name in folders or name.startswith(tuple(f"{c}/" for c in clashing)))
    }


def failing_tests(plan: Plan, server: Server, master: Master) -> frozenset[str]:
    """The tests of an ordinary notebook that its own solution does not pass in the sandbox."""
    solved = {role(c)["grade_id"]: c["source"] for c in master.solved if role(c).get("solution")}
    cells = []
    for cell in master.cells:
        source = solved.get(role(cell).get("grade_id", "")) or cell["source"]
        cells.append(Placed(Cell(cell["cell_type"], source), cell))
    with contextlib.suppress(OutOfTime):
        outputs = _run_in_order(cells, Sandbox(server, plan.limits, plan.support), figures=False)
        tests = [(at, role(cell)) for at, cell in enumerate(master.cells) if is_test(cell)]
        return frozenset(
            r["grade_id"] for at, r in tests if r["points"] and not _score(outputs[at], r["points"])
        )
    return frozenset()


def _mark_notebook(
    master: Master, cells: list[Cell], sandbox: Sandbox, submission: Submission
) -> tuple[Marked, list[str]]:
    whole = as_answered(cells, master.sheet) if master.sheet else rejoined(cells)
    repaired = repair(whole, master)
    if len(whole) < len(cells):
        repaired.notes.append("joined code that was split across cells")
    if master.sheet:
        verdicts = _judge(master, whole, sandbox, submission.known.get(master.name, {}))
        outputs = _render(master, whole, repaired, sandbox) if submission.render else {}
    else:
        verdicts, outputs = {}, _run_in_order(repaired.cells, sandbox, figures=True)

    scores: dict[str, float | None] = {}
    answers, blank = {}, []
    for at, placed in enumerate(repaired.cells):
        if placed.original is None:
            continue
        meta = role(placed.original)
        name, points = meta["grade_id"], float(meta.get("points", 0))
        if meta.get("solution"):
            answers[name] = digest(placed.cell.source)
            if placed.cell.source == placed.original["source"] and not _may_be_elsewhere(
                repaired, at, master
            ):
                blank.append(name)
        if is_test(placed.original) and master.sheet:
            verdict = verdicts[name.removeprefix(TEST_PREFIX)]
            scores[name] = verdict.points(points)
            outputs[at] = [("stdout", verdict.message or "Right."), ("result", repr(scores[name]))]
        elif is_test(placed.original):
            scores[name] = _score(outputs[at], points)
            if name in master.broken and not scores[name]:
                scores[name] = None
                outputs[at].append(("stdout", BROKEN_TEST))
        elif meta.get("grade") or meta.get("task"):
            scores[name] = 0.0 if name in blank else None
    notebook = notebook_bytes(master, repaired.cells, outputs)
    tests = [role(cell)["grade_id"] for cell in master.cells if is_test(cell)]
    unscored = [name for name in tests if scores[name] is None]
    return Marked(notebook, scores, blank, answers, verdicts, unscored), repaired.notes


def _may_be_elsewhere(repaired: Repaired, at: int, master: Master) -> bool:
    """Whether a blank answer might have been written in another cell, for a person to find."""
    placed, following = repaired.cells[at], repaired.cells[at + 1 : at + 2]
    ours = {cell["source"].strip() for cell in master.cells} | {""}
    added = [p for p in following if not p.original and p.cell.source.strip() not in ours]
    return placed.cell.grade_id in repaired.missing or any(
        p.cell.kind == placed.cell.kind for p in added
    )


def _judge(
    master: Master, cells: list[Cell], sandbox: Sandbox, known: dict[str, Verdict]
) -> dict[str, Verdict]:
    assert master.sheet
    steps, options = _steps(master, cells), Options(tuple(master.suite), output_limit=0)
    names = [name for name in master.suite if name not in known]
    with (
        Session(sandbox.start, steps, options) as first,
        Session(sandbox.start, steps, options) as second,
    ):
        verdicts = judge(master.suite, names, first, second, known)
    return {name: verdicts[name] for name in master.suite}


def _steps(master: Master, cells: list[Cell], everything: bool = False) -> list[Step]:
    """An edited read-only cell may hold a helper, so it runs. Then ours runs over it."""
    assert master.sheet
    ours = {name: text for name, text in master.released.items() if text in master.sheet.given}
    steps = []
    for step in program(cells, master.sheet, everything):
        steps.append(step)
        if step.index >= 0 and cells[step.index].grade_id in ours:
            steps.append(Step(ours[cells[step.index].grade_id]))
    return steps


def _render(
    master: Master, cells: list[Cell], repaired: Repaired, sandbox: Sandbox
) -> dict[int, Outputs]:
    """Run every cell for its figures, apart from the judging, so that it cannot change a score."""
    steps = _steps(master, cells, everything=True)
    options = Options(tuple(master.suite), True, int(sandbox.limits.output_kb * 1000))
    with (
        Session(replace(sandbox, spent=0).start, steps, options) as session,
        contextlib.suppress(OutOfTime),
    ):
        session.run_steps()
    by_index = {steps[number].index: shown for number, shown in session.outputs.items()}
    return {at: by_index.get(p.index, []) for at, p in enumerate(repaired.cells) if p.index >= 0}


def _run_in_order(cells: list[Placed], sandbox: Sandbox, figures: bool) -> dict[int, Outputs]:
    steps = [
        Step(placed.cell.source, at, test=bool(placed.original and is_test(placed.original)))
        for at, placed in enumerate(cells)
        if placed.cell.kind == "code"
    ]
    with Session(
        sandbox.start, steps, Options((), figures, int(sandbox.limits.output_kb * 1000))
    ) as session:
        session.run_steps()
    return {steps[number].index: shown for number, shown in session.outputs.items()}


def _score(outputs: Outputs, points: float) -> float | None:
    """nbgrader's rule for a test cell, except that False and negative numbers earn nothing."""
    if any(kind in ("error", "stderr") for kind, _ in outputs):
        return 0.0
    text = next((text for kind, text in outputs if kind == "result"), "")
    try:
        value = 0.0 if text == "False" else float(text)
    except ValueError:
        return points
    return None if value > points or math.isnan(value) else max(value, 0.0)


def _not_handed_in(master: Master) -> Marked:
    marked = [r for r in map(role, master.cells) if r.get("grade") or r.get("task")]
    return Marked(None, {r["grade_id"]: 0.0 for r in marked}, [], {}, {})
