"""Carrying work into a corrected notebook loses no line of either."""

import copy
import json
import random
import shutil

import nbformat
import pytest

from course_utils.authoring.loading import load_topic
from coursekit.carry import carry
from coursekit.checks.sheet import Sheet
from coursekit.notebook.cells import Unreadable, read_cells
from coursekit.saved import examine_cells
from tests import damage
from tests.support import (
    QUESTION,
    REGRESSION,
    ROOT,
    code,
    grade_id,
    index_of,
    insert_after,
    note,
    run,
)

RELEASE = ROOT / "release" / REGRESSION
EXERCISES = load_topic(ROOT, "regression").exercises
PICTURE = {"p.png": {"image/png": "aGk="}}


def released():
    notebook = json.loads((RELEASE / "regression.ipynb").read_bytes())
    return notebook | {"cells": [c | {"source": "".join(c["source"])} for c in notebook["cells"]]}


def handout(folder, release, notebook=None):
    """A folder with this release's sheet, and the notebook as it stands."""
    folder.mkdir()
    checks = json.loads((RELEASE / "regression.checks.json").read_bytes())["exercises"]
    sheet = Sheet.data(read_cells(json.dumps(release).encode()), checks)
    (folder / "regression.checks.json").write_text(json.dumps(sheet))
    (folder / "regression.ipynb").write_text(json.dumps(notebook or release))
    return folder / "regression.ipynb"


def cell(notebook, name):
    return notebook["cells"][index_of(notebook, name)]


def text_of(path):
    return "\n".join(each.source for each in read_cells(path.read_bytes()))


def plain(notebook, kind):
    return [c for c in notebook["cells"][:-1] if c["cell_type"] == kind and not grade_id(c)]


def edit_a_line(target, rng, mark):
    """Add to the end of a line, or add a line."""
    lines = target["source"].split("\n")
    at = rng.choice([at for at, line in enumerate(lines) if line.strip()])
    if rng.random() < 0.5:
        lines[at] += f"  {mark}"
    else:
        lines.insert(at + 1, mark)
    target["source"] = "\n".join(lines)


def worked(rng):
    notebook, numbers = released(), iter(range(1000))

    def mine():
        return f"# mine {next(numbers)}."

    cells = notebook["cells"]
    for name, exercise in EXERCISES.items():
        stub, first_try = cell(notebook, name)["source"], rng.choice(exercise.mistakes).source
        here, *beside = rng.choice(
            [
                [stub],
                [exercise.source],
                [first_try],
                [
                    f"{exercise.header}    {mine()}\n{exercise.body}{stub.removeprefix(exercise.header)}"
                ],
                [exercise.source.replace('"""', f'"""{mine()}\n    ', 1)],
                [exercise.header.partition('    """')[0] + exercise.body],
                [first_try, f"def help_{name}(): pass  {mine()}\n{exercise.source}"],
                [stub, exercise.source],
            ]
        )
        cell(notebook, name)["source"] = here
        insert_after(notebook, name, *map(code, beside))
    cell(notebook, QUESTION).update(source=f"{mine()} ![](attachment:p.png)", attachments=PICTURE)
    for target in rng.sample(cells, 25):
        edit_a_line(target, rng, mine())
    for _ in range(6):
        name = rng.choice(list(EXERCISES))
        added = [note(mine()), code(mine()), code(f'check("{name}")\n{mine()}')]
        added.append(note(f"def {name}(x):\n    return 0  {mine()}"))
        cells.insert(rng.randrange(2, len(cells)), rng.choice(added))
    cells.remove(rng.choice(plain(notebook, "markdown")))
    if rng.random() < 0.3:
        cells.insert(2, cells.pop(index_of(notebook, rng.choice(list(EXERCISES)))))
    rng.choice(
        [damage.colab, damage.vs_code, damage.lose_some_metadata, damage.pycharm_and_kaggle]
    )(notebook, rng)
    return notebook


def corrected(rng):
    notebook, marks = released(), [f"# corrected {n}." for n in range(24)]
    fixes = iter(marks)
    for target in [
        *rng.sample(plain(notebook, "markdown"), 8),
        *rng.sample(plain(notebook, "code"), 6),
    ]:
        edit_a_line(target, rng, next(fixes))
    for name in rng.sample(list(EXERCISES), 6):
        target = cell(notebook, name)
        where = rng.choice([w for w in ("    >>> ", "    # YOUR") if w in target["source"]])
        target["source"] = target["source"].replace(where, f"    {next(fixes)}\n{where}", 1)
    for name in ("setup", QUESTION):
        edit_a_line(cell(notebook, name), rng, next(fixes))
    for number, new in enumerate([note(next(fixes)), code(next(fixes))]):
        notebook["cells"].insert(rng.randrange(2, 60), new | {"id": f"new-{number}"})
    return notebook, marks


def passing(path):
    sheet = Sheet.load(path.with_suffix(".checks.json"))
    return [v.status for v in examine_cells(read_cells(path.read_bytes()), sheet, path.parent)]


@pytest.mark.parametrize("seed", range(150))
def test_every_line_and_every_correction_is_in_the_result(seed, tmp_path, request):
    rng = random.Random(seed)
    old = handout(tmp_path / "old", released(), worked(rng))
    release, corrections = corrected(rng)
    new = handout(tmp_path / "new", release)
    if seed % 3 == 2:  # As when the new handout was unzipped over the old one.
        shutil.copy(new.with_suffix(".checks.json"), old.parent)
    before, as_released = old.read_bytes(), text_of(RELEASE / "regression.ipynb").split("\n")
    carry(old, new)

    result = text_of(new)
    lines = set(map(str.strip, result.split("\n")))
    written = [line.strip() for line in text_of(old).split("\n") if line not in as_released]
    assert len(written) > 25 and not [line for line in written if line not in lines]
    assert not [mark for mark in corrections if mark not in result]
    assert old.read_bytes() == before and "aGk=" in new.read_text()
    nbformat.validate(json.loads(new.read_bytes()))
    # Running the checks takes seconds, so the quick tests do it for a few.
    if seed < (3 if request.config.option.markexpr == "not full" else 60):
        assert passing(new) == passing(old) and "passed" in passing(new)


def carried(tmp_path, notebook, release):
    old, new = handout(tmp_path / "old", released(), notebook), handout(tmp_path / "new", release)
    said = run("python", "-m", "coursekit.carry", old, new, cwd=tmp_path)
    return json.loads(new.read_bytes()), said


def test_the_answer_and_its_corrected_docstring_both_stand(tmp_path):
    notebook, release = released(), released()
    cell(notebook, "predict")["source"] = EXERCISES["predict"].source
    insert_after(notebook, "predict", note("def predict(X, w, b):\n    return 0"))
    for target in (cell(release, "predict"), *plain(release, "code")):
        target["source"] = (
            target["source"].replace("linear model's", "line's").replace("Richer", "Wealthier")
        )
    result, said = carried(tmp_path, notebook, release)
    assert cell(result, "predict")["source"] == EXERCISES["predict"].source.replace(
        "linear model's", "line's"
    )
    assert "Wealthier" in json.dumps(result) and "Richer" not in json.dumps(result)
    assert "Answers carried over: predict." in said
    assert "so read these again:\n  predict" in said and '\n  "income, food = engel.load()' in said


def test_a_corrected_signature_is_quoted_and_the_answer_still_runs(tmp_path):
    notebook, release = released(), released()
    cell(notebook, "predict")["source"] = EXERCISES["predict"].source
    cell(release, "predict")["source"] = cell(release, "predict")["source"].replace("(X:", "(rows:")
    result, said = carried(tmp_path, notebook, release)
    answer, quoted = result["cells"][index_of(result, "predict") :][:2]
    assert answer["source"] == EXERCISES["predict"].source and "again:\n  predict" in said
    assert quoted["cell_type"] == "markdown" and "def predict(rows:" in quoted["source"]


def test_what_has_no_place_goes_at_the_end_and_is_listed(tmp_path):
    notebook, release = released(), released()
    cell(notebook, QUESTION)["source"] = "My reasons."
    cell(notebook, "predict")["source"] = EXERCISES["predict"].source
    release["cells"].remove(cell(release, QUESTION))
    begun = copy.deepcopy(release)
    cell(begun, "predict")["source"] = "def predict(X, w, b): return 'newer'"
    old, new = (
        handout(tmp_path / "old", released(), notebook),
        handout(tmp_path / "new", release, begun),
    )
    assert carry(old, new).at_the_end == ["predict", QUESTION]
    *_, answer, reasons = read_cells(once := new.read_bytes())
    assert "X @ w + b" in answer.source and not answer.is_code and "My reasons." in reasons.source
    assert "newer" in cell(json.loads(once), "predict")["source"]
    carry(old, new)
    assert text_of(new) == "\n".join(each.source for each in read_cells(once))


def test_another_notebook_or_the_same_file_is_refused(tmp_path):
    new = handout(tmp_path / "new", released())
    for old, why in [(new, "same file"), (ROOT / "solutions/00-start/start.ipynb", "not a copy")]:
        with pytest.raises(Unreadable, match=why):
            carry(old, new)
    assert json.loads(new.read_bytes()) == released()
