"""`repair`: every cell with a role once and in order, and none of the student's lines left out."""

import random
from dataclasses import replace

import pytest

from coursekit.notebook.repair import repair
from tests.notebook.small import OUTLINE, RELEASED, code, copy, note

MINE = "def f(x):\n    return x"


def sources(cells):
    return [each.cell.source for each in repair(cells, OUTLINE).cells]


def test_an_undamaged_notebook_is_left_alone():
    cells = copy(f=[code("import os"), MINE], why="Because.")
    assert sources(cells) == [cell.source for cell in cells] and not repair(cells, OUTLINE).notes


@pytest.mark.parametrize(
    ("cells", "said"),
    [
        (copy(f=MINE, check_f=[], setup=[]), "put back missing cells (setup, check-f)"),
        (copy(f=MINE, check_f=[..., ...]), "chose among duplicated cells (check-f)"),
        (copy(f=[code(MINE)]), "found cells that had lost their metadata (f)"),
        (copy(f=["def f(x):", code("    return x")]), "joined code that was split across cells"),
        (
            copy(f=MINE, check_g=[replace(RELEASED[6], kind="markdown")]),
            "restored changed cells (check-g)",
        ),
    ],
)
def test_damage_is_undone_and_named(cells, said):
    assert sorted(sources(cells)) == sorted(cell.source for cell in copy(f=MINE))
    assert repair(cells, OUTLINE).notes == [said]


def test_an_answer_turned_to_markdown_is_code_again():
    repaired = repair(copy(f=[replace(RELEASED[2], kind="markdown", source=MINE)]), OUTLINE)
    assert repaired.cells[2].cell.is_code and repaired.cells[2].cell.source == MINE


def test_an_edited_read_only_cell_is_kept_above_ours():
    assert sources(copy(setup="import os"))[1:3] == ["import os", RELEASED[1].source]


@pytest.mark.parametrize("seed", range(50))
def test_nothing_is_lost_in_any_order(seed):
    rng = random.Random(seed)
    cells = [
        replace(c, source=f"{c.source}\n# {n}") for n, c in enumerate(rng.choices(RELEASED, k=15))
    ]
    cells += [code("helper = 1"), note("A note.")]
    rng.shuffle(cells)
    repaired = repair(cells, OUTLINE)
    assert {cell.source for cell in cells} <= set(sources(cells))
    assert [repaired.cells[at].grade_id for at in sorted(repaired.slots.values())] == list(
        OUTLINE.slots
    )


@pytest.mark.parametrize(
    ("changes", "found"),
    [
        ({"why": [note("It is."), ...]}, True),
        ({"why": [..., code("print('It is.')")]}, True),
        ({"question": "Why?\nSay.\nIt is."}, True),
        ({"demo": [..., note("It is.")]}, True),
        ({"demo": [..., code("# It is.")]}, True),
        ({"demo": [..., code("scratch = 'It is.'")]}, False),
        ({"title": "# Title\nName: It is."}, False),
        ({"check_f": "# It is."}, False),
    ],
)
def test_where_a_written_answer_may_have_strayed(changes, found):
    strays = repair(copy(**changes), OUTLINE).strays("why")
    assert ["It is." in "".join(each.own_lines) for each in strays] == [True] * found
