"""What the student saw is the floor: the short cut first, then their own way if it may matter."""

from collections.abc import Callable, Mapping, Sequence

from coursekit.checks.attempt import Job
from coursekit.checks.verdict import Verdict
from coursekit.notebook.cells import Cell
from coursekit.notebook.outline import Outline
from coursekit.replay.program import as_written
from coursekit.replay.session import Session

Verdicts = dict[str, Verdict]
# Given a session, the exercises to judge in it and the verdicts on the others, it returns all.
Judge = Callable[[Session, list[str], Verdicts], Verdicts]


def best_verdicts(
    short_cut: Session,
    cells: Sequence[Cell],
    outline: Outline,
    jobs: Mapping[str, Job],
    judge: Judge,
    known: Verdicts,
) -> Verdicts:
    """A verdict on each exercise in `jobs`. `check.saved()` has another `judge` than the grader."""
    names = [name for name in jobs if name not in known]
    with short_cut:
        short_cut.run_steps()  # Its outputs are wanted even if every verdict is known.
        verdicts = judge(short_cut, names, known)
    lost = [name for name in names if not verdicts[name].is_clean]
    # A function that got as far as a score lacked nothing that a long experiment had to make.
    scored = [name for name in lost if verdicts[name].rung]
    for program, names in [
        *as_written(cells, outline, jobs, [name for name in lost if name not in scored]),
        *as_written(cells, outline, jobs, scored, hurried=True),
    ]:
        names = [name for name in names if not verdicts[name].is_clean]
        with Session(short_cut.start, program) as session:
            again = judge(session, names, {n: v for n, v in verdicts.items() if n not in names})
        verdicts |= {name: max(again[name], verdicts[name], key=_merit) for name in names}
    return {name: verdicts[name] for name in jobs}


def _merit(verdict: Verdict) -> tuple[float, bool, bool, bool, bool]:
    """For equal points, the verdict that has more to tell."""
    return (
        verdict.share,
        verdict.is_clean,
        verdict.referred,
        verdict.attempted,
        bool(verdict.mistake),
    )
