"""The marking page in Chromium: from the key that moves on, until the next answer is drawn."""

import contextlib
import json
import random
import re
import shutil
import subprocess
import time
from collections.abc import Iterator
from typing import Any

from playwright.sync_api import sync_playwright

from benchmarks.bench import BIN, Bench
from course_utils.term.simulate import WRITTEN

STOPWATCH = """() => new Promise((done) => addEventListener("keydown", () => {
  const start = performance.now();
  new MutationObserver((_, observer) => {
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
  }).observe(document.getElementById("who"), { childList: true });
}, { once: true, capture: true }))"""


def vary_written_answers(bench: Bench) -> None:
    """Identical answers are marked once, so give each student 100 words of their own."""
    for path in bench.root.glob("submitted/*/*/*.ipynb"):
        text = path.read_text(encoding="utf-8")
        prose = [c for c in json.loads(text)["cells"] if c["cell_type"] == "markdown"]
        words = re.findall(r"[a-z]+", " ".join("".join(cell["source"]) for cell in prose))
        answer = " ".join(random.Random(path.parts[-3]).choices(words, k=100))
        path.write_text(text.replace(WRITTEN, f"{answer} $x^2 + 1$"), encoding="utf-8")


@contextlib.contextmanager
def served(bench: Bench) -> Iterator[str]:
    """The page's address, once `course mark` is listening."""
    command = [str(BIN / "course"), "mark", bench.assignment, "--no-browser"]
    pipes: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, cwd=bench.root, text=True, **pipes) as server:
        try:
            assert server.stdout
            (url,) = re.findall(r"http://\S+", server.stdout.readline())
            yield url
        finally:
            server.terminate()


def wait_for_the_page(bench: Bench) -> float:
    start = time.perf_counter()
    with served(bench):
        return time.perf_counter() - start


def waits(bench: Bench, answers: int) -> Iterator[float]:
    """The seconds waited for each next answer, by a marker who reads for a third of a second."""
    with served(bench) as url, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(url)
        page.wait_for_selector("#answer p")
        for _ in range(answers):
            page.wait_for_timeout(300)
            page.keyboard.press("1")
            page.evaluate(f"void (window.waited = ({STOPWATCH})())")
            page.keyboard.press("n")
            yield page.evaluate("window.waited") / 1000
