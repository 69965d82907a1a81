"""A learner on Windows, under Wine, in folders whose names have spaces and accents."""

import json
import platform
import re
import shutil
import subprocess
import threading
import time
import urllib.request
import uuid
import zipfile

import pytest

from course_utils.term.handout import write_handout
from tests.support import REGRESSION, ROOT, run
from tests.systems.foreign import on_windows, windows_python, wine

MISSING = [name for name in ("wine", "wineserver", "micromamba") if not shutil.which(name)]
pytestmark = [
    pytest.mark.full,
    pytest.mark.xdist_group("windows"),
    pytest.mark.skipif(bool(MISSING), reason=f"Not on PATH: {', '.join(MISSING)}."),
    pytest.mark.skipif(platform.machine() != "x86_64", reason="Wine needs an x86-64 processor."),
]
PATIENCE = 900
FOLDERS = ("source", "release", "solutions")


class Windows:
    """A clone of the course, installed in its own environment as docs/students.md says."""

    def __init__(self, root, python, env):
        self.root, self.env, self.scripts = root, env, root / ".venv" / "Scripts"
        for name in (
            "autograder",
            "course_utils",
            "coursekit",
            *(f"{p}/{REGRESSION}" for p in FOLDERS),
        ):
            shutil.copytree(ROOT / name, root / name, ignore=shutil.ignore_patterns("__pycache__"))
        for name in ("pyproject.toml", "README.md", "nbgrader_config.py"):
            shutil.copy(ROOT / name, root)
        self.run(
            python / "python.exe", "-m", "venv", "--without-pip", "--system-site-packages", ".venv"
        )
        for name in ("share", "etc"):  # Where a true install puts JupyterLab's files.
            (root / ".venv" / name).symlink_to(python / "Lib" / "site-packages" / name)
        # Not editable: Python 3.11 on Windows misreads a .pth file that holds an accent.
        offline = "--no-deps", "--no-index", "--no-build-isolation"
        self.run("python.exe", "-m", "pip", "install", *offline, ".")

    def run(self, program, *arguments, cwd=None, **options):
        command = "wine", on_windows(self.scripts / program), *arguments
        return run(*command, cwd=cwd or self.root, env=self.env, timeout=PATIENCE, **options)


@pytest.fixture(scope="module")
def windows(tmp_path_factory):
    python, folder = windows_python(), tmp_path_factory.mktemp("windows")
    with wine(python, folder / "wine") as env:
        yield Windows(folder / "Zoë's course", python, env)


def test_a_solved_handout_is_ready_to_hand_in(windows, room, tmp_path):
    folder = tmp_path / "mes devoirs été"
    with zipfile.ZipFile(write_handout(room.course, REGRESSION)) as archive:
        archive.extractall(folder)
    notebook = folder / room.master.name
    notebook.write_text(json.dumps(room.solved()))
    python = windows_python() / "python.exe"  # The course is not installed in this one.
    execute = "from nbclient.cli import main; main()"
    windows.run(python, "-c", execute, "--inplace", notebook.name, cwd=folder)
    outputs = [o for c in json.loads(notebook.read_bytes())["cells"] for o in c.get("outputs", [])]
    assert "It is ready to hand in" in "".join(outputs[-1]["data"]["text/plain"])
    assert any("image/png" in output.get("data", {}) for output in outputs)


def test_lab_serves_the_start_page_and_check_names_a_mistake(windows, room, tmp_path):
    token, runtime = uuid.uuid4().hex, tmp_path / "runtime"
    options = "--no-browser", "--ip=127.0.0.1", "--port=0", f"--IdentityProvider.token={token}"
    lab = subprocess.Popen(
        ["wine", on_windows(windows.scripts / "course.exe"), "lab", *options],
        cwd=windows.root,
        env=windows.env | {"JUPYTER_RUNTIME_DIR": on_windows(runtime)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    said = []
    reader = threading.Thread(target=lambda: said.extend(lab.stdout), daemon=True)
    reader.start()
    deadline = time.monotonic() + PATIENCE
    while not any(runtime.glob("jpserver-*-open.html")):
        reader.join(0.5)
        assert reader.is_alive() and time.monotonic() < deadline, b"".join(said)
    url = json.loads(next(runtime.glob("jpserver-*.json")).read_bytes())["url"]

    def ask(path, method="GET"):
        headers = {"Authorization": f"token {token}"}
        request = urllib.request.Request(url + path, headers=headers, method=method)
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(request, timeout=PATIENCE) as response:
            return response.read().decode()

    assert re.search(r'"disabledExtensions": [^]]*nbgrader', ask("lab"))
    assert "You have attempted 0 of 15" in ask("api/contents/start-here.ipynb")
    assert json.loads(ask("api/kernels", "POST"))["name"] == "python3"
    ask("api/shutdown", "POST")
    assert lab.wait(PATIENCE) == 0

    mine = windows.root / "my-work" / REGRESSION / "regression.ipynb"
    mine.write_text(json.dumps(room.solved(fit_line=room.exercises["fit_line"].mistakes[0].source)))
    said = windows.run("course.exe", "check", "3", status=1)
    assert "14 of 15" in said and "distances from their means" in said
    assert "return X @ w + b" in windows.run("course.exe", "check", "3", "--solution", "predict")


def test_the_book_is_built(windows):
    assert "Wrote 1 chapter" in windows.run("course.exe", "site")
    assert (
        "mean_squared_error" in (windows.root / "site" / REGRESSION / "regression.html").read_text()
    )
