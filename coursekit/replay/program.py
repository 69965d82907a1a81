"""Which of a guided notebook's cells run, in what order, and when each exercise is judged.

`forgiving` is a short cut, which saves time and wins points back. `as_written` is Restart and Run
All, for the exercises that the short cut may have cost something.
"""

import ast
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from coursekit.checks.attempt import Job
from coursekit.notebook.cells import Cell, Role
from coursekit.notebook.code import compiles, names_in, statements
from coursekit.notebook.outline import TEST_PREFIX, Outline, Placed
from coursekit.replay.reasons import demonstrations_read, experiments, leans_on_state, only_defines


@dataclass(frozen=True)
class Step:
    """A cell to run. `index` is its place among the cells that it came from, if it has one."""

    source: str
    index: int = -1
    shown: bool = False  # Whether to keep what it prints and draws.
    given: bool = False  # The course's own. If it fails, nobody is charged.
    test: bool = False
    job: Job | None = None  # What the check at this place calls.
    checked: str = ""  # The exercise whose untouched check comes next, and so need not run.
    spare: bool = False  # Whether it may be passed over, to save time.


@dataclass(frozen=True)
class Program:
    steps: list[Step]
    # With these, a cell goes on past a line that fails. Without, it stops as in Jupyter.
    forgiven: tuple[str, ...] = ()
    # How many steps run before each exercise is judged. All of them, for one that is not here.
    moments: dict[str, int] = field(default_factory=dict)


def forgiving(placed: Sequence[Placed], outline: Outline, everything: bool = False) -> Program:
    """The given cells, then the student's, with only those demonstrations that they read from."""
    given = [cell for cell in outline.with_role(Role.GIVEN) if cell.is_code]
    # An exercise that is given solved may build on one of the student's, as a subclass does. So it
    # may fail here, and runs again in its place.
    steps = [Step(cell.source, given=not cell.is_given_solved) for cell in given]
    spare = set() if everything else experiments(placed, outline)
    for each in _running(placed, everything):
        if each.role is Role.TEST and not each.is_own and steps and not steps[-1].checked:
            steps[-1] = replace(steps[-1], checked=each.grade_id.removeprefix(TEST_PREFIX))
        elif each.role is not Role.GIVEN or each.is_own:
            shown = everything or each.is_own
            steps.append(Step(each.cell.source, each.index, shown, spare=each.index in spare))
        # An edited read-only cell may hold a helper, so it runs. Then ours runs over it.
        if each.origin in given and (each.is_own or outline.slots[each.grade_id].is_given_solved):
            steps.append(Step(outline.slots[each.grade_id].source))
    return Program(steps, tuple(cell.grade_id for cell in outline.with_role(Role.ANSWER)))


def as_written(
    cells: Sequence[Cell],
    outline: Outline,
    jobs: Mapping[str, Job],
    lost: Sequence[str],
    hurried: bool = False,
) -> Iterator[tuple[Program, list[str]]]:
    """The student's own order, with each `lost` exercise judged at its check. `jobs` are public.

    An exercise with several checks is judged at the notebook's own and at the last. With `hurried`,
    long experiments may still be passed over.
    """
    if not lost or only_defines(placed := outline.place(cells), outline):
        return
    everything = any(leans_on_state(name, placed, outline) for name in lost)
    spare = experiments(placed, outline) if hurried else set()
    steps: list[Step] = []
    defined, checked, tested = dict[str, int](), dict[str, int](), dict[str, int]()
    for each in _running(placed, everything):
        for source, name in _split_at_checks(each.cell.source):
            if name in jobs:
                checked[name] = len(steps)
                if each.role is Role.TEST:
                    tested.setdefault(name, len(steps))
            job = jobs.get(name) if everything else None
            steps.append(Step(source, job=job, spare=each.index in spare))
            defined |= dict.fromkeys(names_in(source).bound.intersection(jobs), len(steps))
    first = defined | checked | tested
    yield Program(steps, moments=first), list(lost)
    if again := [name for name in lost if name in checked and checked[name] != first[name]]:
        yield Program(steps, moments=checked), again


def checked_by(statement: ast.stmt) -> str:
    """The exercise that this statement checks, or ""."""
    match statement:
        case ast.Expr(ast.Call(ast.Name("check"), [ast.Constant(str(name)) | ast.Name(name)])):
            return name
    return ""


def _running(placed: Sequence[Placed], everything: bool) -> list[Placed]:
    code = [each for each in placed if each.cell.is_code and each.cell.source.strip()]
    if everything:
        return code
    read = demonstrations_read(code)
    return [e for e in code if e.is_own or e.role is not Role.PLAIN or e.index in read]


def _split_at_checks(source: str) -> Iterator[tuple[str, str]]:
    """A cell's pieces, each with the exercise whose check begins it."""
    lines, start, name = source.split("\n"), 0, ""
    for statement in statements(source):
        # A magic may have moved the lines, so its cell stays whole and the check comes after it.
        if checked := checked_by(statement):
            apart = compiles(source) and not statement.col_offset
            stop = max(start, statement.lineno - 1 if apart else len(lines))
            yield "\n".join(lines[start:stop]), name
            start, name = stop, checked
    yield "\n".join(lines[start:]), name
