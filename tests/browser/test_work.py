"""Exercises in the book's pages, served under a sub-path with a runtime of its own."""

import json
import re
import shutil

import pytest

from course_utils.checks.scored import Scored
from course_utils.term.setup import init
from tests.browser.runtime import runtime_folder
from tests.browser.serving import serving
from tests.support import ASSIGNMENTS, Classroom, code, run

pytestmark = [pytest.mark.full, pytest.mark.xdist_group("work")]

START = "00-start/start.html"
RIGHT = "def accuracy(predicted, actual):\n    return np.mean(predicted == actual)"
LACKS = re.compile("This needs (scipy|pandas|scikit-learn),")
LIBRARIES = re.compile(r"scipy|sklearn|pandas|\bpd\.")


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("work") / "course"
    init(root)
    said = run("course", "site", "--runtime", runtime_folder(), "--to", "web/a book", cwd=root)
    assert "without answers" in said and "lacks scipy" in said
    return root


@pytest.fixture(scope="module")
def server(root):
    with serving(root / "web") as server:
        server.book = f"{server.url}/a%20book/"
        yield server


@pytest.fixture(params=["chromium", "firefox"])
def driver(request, server, tmp_path):
    """Playwright cannot drive an ordinary Firefox, so this is Selenium."""
    webdriver = pytest.importorskip("selenium.webdriver", reason="Selenium is in the dev extra.")
    firefox = request.param == "firefox"
    names = ("firefox-esr", "geckodriver") if firefox else ("chromium", "chromedriver")
    browser, program = map(shutil.which, names)
    if not (browser and program):
        pytest.skip(f"{' and '.join(names)} are not both on PATH.")
    options = webdriver.FirefoxOptions() if firefox else webdriver.ChromeOptions()
    options.binary_location, here = browser, f"127.0.0.1:{server.server_port}"
    options.proxy = webdriver.Proxy({"proxyType": "manual", "httpProxy": here, "sslProxy": here})
    options.add_argument("--headless")
    if firefox:
        options.set_preference("browser.download.folderList", 2)
        options.set_preference("browser.download.dir", str(tmp_path))
        driver = webdriver.Firefox(options, webdriver.FirefoxService(program))
    else:
        options.add_argument("--no-sandbox")  # As Playwright does, so that root can run it.
        options.add_experimental_option("prefs", {"download.default_directory": str(tmp_path)})
        driver = webdriver.Chrome(options, webdriver.ChromeService(program))
    with driver:
        yield driver


def editor(page, name="accuracy"):
    return page.locator(f".work[data-cell='{name}'] textarea")


def checked(page, name="accuracy", text=None):
    if text is not None:
        editor(page, name).fill(text)
    work = page.locator(f".work[data-cell='{name}']")
    work.get_by_role("button", name="Check").dispatch_event("click")
    return work.locator(".result:not([data-status=waiting])").inner_text(timeout=120_000)


def downloaded(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Download my work").first.click()
    return download.value.path().read_text()


def load(page, text):
    said = page.locator(".carry [role=status]").first
    said.evaluate("(place) => (place.textContent = '')")
    file = {"name": "mine.ipynb", "mimeType": "application/json", "buffer": text.encode()}
    page.locator(".carry input").first.set_input_files(file)
    return page.locator(".carry [role=status]:not(:empty)").inner_text()


def test_a_reader_solves_a_chapter_and_hands_it_in(driver, root, server, tmp_path):
    from selenium.webdriver import Keys
    from selenium.webdriver.support.wait import WebDriverWait

    def find(name, selector):
        return driver.find_element("css selector", f".work[data-cell='{name}'] {selector}")

    def until(condition):
        WebDriverWait(driver, 120, 0.1).until(lambda _: condition())

    room, server.asked = Classroom.at(root, "00-start"), []
    driver.get(server.book + START)
    assert not [path for path in server.asked if "_runtime" in path or ".zip" in path]
    for name, exercise in room.exercises.items():
        body = exercise.source.rpartition('"""\n')[2].strip().replace("\n    ", "\n")
        box = find(name, "textarea")
        signature = box.get_property("value").partition(":\n")[0].replace("\n", "")
        box.send_keys(Keys.CONTROL, "a")
        box.send_keys(f"{signature}:\n{body}".replace("\n", Keys.ENTER))  # The editor indents it.
        box.send_keys(Keys.SHIFT, Keys.ENTER)
        until(lambda name=name: find(name, ".result").get_attribute("data-status") != "waiting")
        assert "Right on all" in find(name, ".result").text
    driver.refresh()
    driver.find_element("xpath", "//button[.='Download my work']").send_keys(Keys.ENTER)
    saved = tmp_path / "start.ipynb"
    until(lambda: saved.exists() and saved.stat().st_size)
    room.submit(driver.name, saved.read_bytes())
    room.grade()
    cells = [cell["metadata"].get("nbgrader", {}) for cell in room.blank()["cells"]]
    tests = {c["grade_id"]: c["points"] for c in cells if c.get("grade") and not c["solution"]}
    assert tests and tests.items() <= room.scores()[driver.name].items()
    driver.get(server.book)
    assert "5 of 5 passed" in driver.find_element("id", "content").text


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_every_exercise_that_needs_only_numpy(page, root, server, assignment, record_property):
    room = Classroom(root, assignment)
    exercises = {n: e for n, e in room.exercises.items() if not isinstance(e, Scored)}
    page.goto(f"{server.book}{assignment}/{room.master.stem}.html")
    assert "Answers loaded" in load(page, json.dumps(room.solved()))
    passed, lacking = [], []
    for name, exercise in exercises.items():
        if LACKS.match(said := checked(page, name)):
            lacking.append(name)
            continue
        assert said.startswith(f"✓ {name}"), said
        tried = ((each.hint, checked(page, name, each.source)) for each in exercise.mistakes)
        # A failure also checks the answers that this one calls, which may need a package.
        if first := next((pair for pair in tried if not LACKS.match(pair[1])), None):
            hint, said = first
            assert said.startswith(f"✗ {name}") and hint in said, said
        (passed if first else lacking).append(name)
        editor(page, name).fill(exercise.source)
    record_property("in the page", f"{len(passed)} passed, {' '.join(lacking)} lack a package")
    cells = ["".join(cell["source"]) for cell in room.solved()["cells"] if "outputs" in cell]
    assert not lacking or LIBRARIES.search(
        "".join(cells)
        + (root / "autograder" / f"{room.master.stem.replace('-', '_')}.py").read_text()
    )


def test_a_missing_package_stops_only_what_needs_it(page, server):
    page.goto(server.book + "11-nearest-neighbours/nearest-neighbours.html")
    name = page.locator(".work").first.get_attribute("data-cell")
    said = checked(page, name, f"def {name}(*arguments):\n    return cdist(*arguments)")
    assert "This needs scipy" in said and "Download the notebook" in said
    assert "returned 0" in checked(page, name, f"def {name}(*arguments):\n    return 0")


def test_an_endless_loop_is_stopped_and_loses_nothing(page, server):
    page.goto(server.book + START)
    assert "✓" in checked(page, text=RIGHT)
    endless = "def apply_rule(X, feature, threshold):\n    while True:\n        pass"
    editor(page, "apply_rule").fill(endless)
    editor(page, "apply_rule").press("Shift+Enter")
    page.get_by_text("Checking…").wait_for()
    page.locator("#apply_rule").get_by_role("button", name="Stop").click()
    page.get_by_text("look for a loop that never ends").wait_for()
    assert "Line 2" in checked(page, text=RIGHT.replace("mean(", "mean(1 + "))
    page.reload()
    assert editor(page, "apply_rule").input_value() == endless


@pytest.mark.parametrize(
    "fault",
    [
        "Object.defineProperty(window, 'localStorage', {get() { throw new Error('blocked') }})",
        "for (let n = 2 ** 23; n >= 1; n /= 2) try { localStorage['x' + n] = 'x'.repeat(n) } catch {}",
    ],
    ids=["blocked", "full"],
)
def test_a_store_that_takes_nothing_is_reported(page, server, fault):
    page.add_init_script(fault)
    page.goto(server.book + START)
    editor(page).click()
    editor(page).fill(RIGHT)
    page.evaluate("dispatchEvent(new Event('focus'))")
    assert "Not saved" in page.locator("#accuracy").inner_text()
    assert "np.mean(predicted == actual)" in downloaded(page)
    with page.expect_event("dialog") as leaving:
        page.close(run_before_unload=True)
    assert leaving.value.type == "beforeunload"
    leaving.value.accept()


def test_two_tabs_keep_each_others_work(page, server):
    other = page.context.new_page()
    for tab in (page, other):
        tab.goto(server.book + START)
    editor(page).fill(RIGHT)
    editor(other, "apply_rule").fill("# Theirs")
    other.wait_for_function("document.querySelector('textarea').value.includes('np.mean')")
    editor(other).press("Control+End")
    editor(other).press_sequentially("  # More")
    page.reload()
    assert editor(page).input_value() == f"{RIGHT}  # More"
    assert editor(page, "apply_rule").input_value() == "# Theirs"


def test_a_new_edition_keeps_the_work_and_says_what_changed(page, root, server):
    page.goto(server.book + START)
    editor(page).fill(RIGHT)
    editor(page, "apply_rule").fill("# Of an exercise that goes")
    html = (root / "web/a book" / START).read_text()
    html = html.replace("apply_rule", "use_rule").replace("share of the pred", "part of the pred")
    page.route("**/start.html", lambda route: route.fulfill(body=html, content_type="text/html"))
    page.reload()
    assert editor(page).input_value() == RIGHT
    assert page.locator(".changed:visible").count() == 1
    assert "has changed since you began" in page.locator("#accuracy").inner_text()
    assert "# Of an exercise that goes" in page.locator("#earlier-work").inner_text()
    assert "# Of an exercise that goes" in downloaded(page)


def test_loading_a_notebook_replaces_nothing_unasked(page, root, server):
    room = Classroom(root, "03-regression")
    page.goto(server.book + "03-regression/regression.html")
    editor(page, "predict").fill("# Mine")
    solved = room.solved()
    solved["cells"].append(code("scratch = 1"))
    assert "not a notebook" in load(page, json.dumps(solved)[:-9])
    assert "not a copy" in load(page, json.dumps(Classroom(root, "05-maxent").solved()))
    assert load(page, json.dumps(room.blank())) == "Answers loaded: 0."
    assert load(page, json.dumps(solved)) == "Nothing was loaded."
    assert editor(page, "predict").input_value() == "# Mine"
    page.once("dialog", lambda dialog: dialog.accept())
    assert "no place here: 1" in load(page, "\ufeff" + json.dumps(solved))
    again = json.loads(downloaded(page))["cells"]
    assert [c["source"] for c in again] == [c["source"] for c in solved["cells"][:-1]]


def test_from_a_disk_the_page_offers_the_notebook(page, root):
    page.goto((root / "web/a book" / START).as_uri())
    assert "opened from a disk" in checked(page, text=RIGHT)
    assert "np.mean(predicted == actual)" in downloaded(page)


def test_tab_indents_only_while_editing(page, server):
    page.goto(server.book + START)
    editor(page).focus()
    page.keyboard.press("Tab")
    assert page.locator(":focus").inner_text() == "Check"
    editor(page).fill("if x:")
    for key in ["Enter", "Tab", "a", "Enter", "Backspace", "b", "Shift+Tab", "Escape", "Tab"]:
        page.keyboard.press(key)
    assert editor(page).input_value() == "if x:\n        a\nb"
    assert page.locator(":focus").inner_text() == "Check"
