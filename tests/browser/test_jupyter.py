"""A student in JupyterLab, and an instructor in the formgrader."""

import contextlib
import json
import os
import subprocess
import uuid

import pytest

from course_utils.term.feedback import write_feedback
from tests.support import BIN, QUESTION, REGRESSION, index_of
from tests.term.returning import came_from, unzipped
from tests.term.test_interruptions import wait_until

pytestmark = pytest.mark.full
LOSS = "def mean_squared_error(predicted, actual): "
PATIENCE = 60_000
IDLE = "jupyterapp.shell.currentWidget.sessionContext?.session?.kernel?.status == 'idle'"


@contextlib.contextmanager
def served(room, home, *command, **variables):
    """The address of a Jupyter server on the loopback interface, and its token."""
    token = uuid.uuid4().hex
    folders = {
        f"JUPYTER{part}_DIR": str(home / part)
        for part in ("_RUNTIME", "_CONFIG", "LAB_SETTINGS", "LAB_WORKSPACES")
    }
    options = [
        "--no-browser",
        "--ip=127.0.0.1",
        "--port=0",
        f"--IdentityProvider.token={token}",
        "--expose-app-in-browser",
    ]
    offline = [
        "--LabApp.news_url=",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    server = subprocess.Popen(
        [BIN / command[0], *command[1:], *options, *offline],
        cwd=room.root,
        env=os.environ | folders | variables,
        stdin=subprocess.DEVNULL,
    )
    try:
        wait_until(lambda: list(home.glob("_RUNTIME/jpserver-*-open.html")))
        yield json.loads(next(home.glob("_RUNTIME/jpserver-*.json")).read_text())["url"], token
    finally:
        server.terminate()
        server.wait()


def run_cell(page, index, source=None, wait=True):
    page.evaluate(
        """async ([index, source, wait]) => {
            const panel = jupyterapp.shell.currentWidget;
            await panel.sessionContext.ready;
            panel.content.activeCellIndex = index;
            if (source) panel.content.activeCell.model.sharedModel.setSource(source);
            const done = jupyterapp.commands.execute('notebook:run-cell');
            if (wait) await done;
            await panel.content.scrollToItem(index, 'center');
        }""",
        [index, source, wait],
    )


def test_a_wrong_answer_gets_its_hint_and_a_right_one_passes(room, page, tmp_path):
    page.set_default_timeout(PATIENCE)
    answer = index_of(room.blank(), "mean_squared_error")

    def shows(text):
        page.locator(".jp-OutputArea-output", has_text=text).first.wait_for()

    with served(room, tmp_path, "course", "lab") as (url, token):
        page.goto(f"{url}?token={token}")
        page.get_by_role("link", name="Regression: how much").first.click()
        page.locator("p", has_text="Ernst Engel").wait_for()
        page.wait_for_function(IDLE)
        for index in (index_of(room.blank(), "setup"), answer, answer + 1):
            run_cell(page, index)
        shows("mean_squared_error: not attempted")

        run_cell(page, answer, LOSS + "return np.sum((predicted - actual) ** 2)")
        run_cell(page, answer + 1)
        shows("That is the sum of the squared errors.")
        page.screenshot(path=tmp_path / "light.png")
        page.evaluate(
            "jupyterapp.commands.execute('apputils:change-theme', {theme: 'JupyterLab Dark'})"
        )
        page.locator("body[data-jp-theme-light=false]").wait_for(state="attached")
        page.locator("#jupyterlab-splash").wait_for(state="detached")
        page.screenshot(path=tmp_path / "dark.png")

        run_cell(page, answer, LOSS + "\n    open('looping', 'w').close()\n    while True: pass")
        run_cell(page, answer + 1, wait=False)
        wait_until((room.root / "my-work" / REGRESSION / "looping").exists)
        page.evaluate("jupyterapp.commands.execute('notebook:interrupt-kernel')")
        shows("look for a loop that never ends")

        run_cell(page, answer, LOSS + "return np.mean((predicted - actual) ** 2)")
        run_cell(page, answer + 1)
        shows("✓ mean_squared_error")

        for index in (3, index_of(room.blank(), "predict"), index_of(room.blank(), "predict") + 3):
            run_cell(page, index)
        shows("Finish it, then run this cell again.")
        assert "Traceback" not in page.locator(".jp-Notebook").last.inner_text()
        page.evaluate("jupyterapp.commands.execute('docmanager:save')")
        run_cell(page, len(room.blank()["cells"]) - 1)
        shows(f"as saved: 1 of {len(room.exercises)} checks pass")
        page.screenshot(path=tmp_path / "last.png")


def test_a_mark_given_in_the_formgrader_reaches_feedback_and_export(room, page, tmp_path):
    page.set_default_timeout(PATIENCE)
    question, alerts = "choosing-hyperparameters", []
    page.on("dialog", lambda dialog: alerts.append(dialog.message) or dialog.dismiss())
    handed_in = room.solved(
        **{question: "Mine. <script>alert(1)</script><img src=x onerror=alert(2)>"}
    )
    room.submit("someone", handed_in)
    room.submit("someone", b"2027-01-15 10:00:00 UTC", "timestamp.txt")
    room.run("nbgrader", "generate_assignment", REGRESSION, "--force")
    with served(room, tmp_path, "jupyter", "lab", "--allow-root") as (url, token):
        page.goto(f"{url}lab?token={token}", wait_until="commit")  # This is what logs one in.
        page.goto(f"{url}formgrader/manage_submissions/{REGRESSION}")
        page.locator("td.autograde a").click()
        page.get_by_text("Successfully autograded").wait_for()
        assert room.verdicts("someone"), "our grader ran"
        with room.course.gradebook() as book:
            submission = book.find_submission_notebook("regression", REGRESSION, "someone").id
        page.goto(f"{url}formgrader/submissions/{submission}/")
        page.wait_for_function("document.querySelector('#check-predict').placeholder == '2'")
        for field, value in [(f"#{question}", "2.5"), (f"#{question}-comment", "Nearly.")]:
            with page.expect_response(lambda response: response.request.method == "PUT"):
                page.fill(field, value)
                page.locator(field).blur()
        page.screenshot(path=tmp_path / "formgrader.png")
        assert "<script>alert(1)" in page.inner_text("body").replace("\u200b", "") and not alerts
        page.goto(f"{url}formgrader/manage_submissions/{REGRESSION}")
        page.locator("td.status").get_by_text("graded", exact=True).wait_for()
        page.locator("td.generate-feedback a").click()
        page.get_by_text("Wrote 1 page").wait_for()
        room.submit("someone", room.blank())
        page.reload()
        page.locator("td.status").get_by_text("needs autograding").wait_for()
        room.submit("someone", handed_in)
    page.goto((room.root / "feedback/someone" / REGRESSION / "regression.html").as_uri())
    assert "55.5 of 56" in page.inner_text("body") and "Nearly." in page.inner_text("body")
    room.run("course", "export", "--to", "grades.csv")
    assert "someone,,graded,55.5,56" in (room.root / "grades.csv").read_text()


def test_canvas_feedback_opens_as_a_notebook_with_the_students_text_inert(room, page, tmp_path):
    page.set_default_timeout(PATIENCE)
    text = "</pre><img src=x onerror=alert(1)>\n\n# Mine\n\n$x^2$ \\(y\\) [a](//b) `c` @@0@@"
    wrong = room.exercises["predict"].mistakes[0].source
    room.submit("1", room.solved(**{QUESTION: text, "predict": wrong}))
    came_from(room, "1", "canvas", "someone_1_11_")
    room.grade()
    room.mark("1", QUESTION, 2, "It costs $1 or $2.")
    (sent,) = unzipped(write_feedback(room.course, REGRESSION).archive).values()
    (room.root / "regression.ipynb").write_bytes(sent)
    with served(room, tmp_path, "jupyter", "lab", "--allow-root") as (url, token):
        page.goto(f"{url}lab/tree/regression.ipynb?token={token}")
        cell = page.locator(".jp-RenderedMarkdown", has_text="53 of 56 points")
        cell.wait_for()
        page.locator("#jupyterlab-splash").wait_for(state="detached")
        page.screenshot(path=tmp_path / "top.png")
        cell.locator("pre").last.scroll_into_view_if_needed()
        page.screenshot(path=tmp_path / "end.png")
        answer = cell.locator("blockquote", has_text="Mine")
        assert answer.locator("p").all_text_contents() == [
            "</pre><img src=x onerror=alert(1)>",
            "$x^2$ (y) a (//b) c @@0@@",
        ]
        assert "It costs $1 or $2." in cell.text_content()
        assert answer.locator("p a").count() == 0
        assert cell.locator("img, mjx-container").count() == 0
