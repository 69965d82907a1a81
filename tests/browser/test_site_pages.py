"""The book in a browser, from a disk and from under a sub-path, with nothing else reachable."""

import zipfile
from urllib.parse import quote, unquote, urldefrag

import pytest

from course_utils.term.setup import init
from tests.browser.serving import serving
from tests.support import ASSIGNMENTS, run

pytestmark = pytest.mark.full

PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1440, "height": 900}
APPENDICES = ["index", "search", "glossary", "reference", "kit", "sample-midterm", "sample-final"]
SURVEY = """async () => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  all("details").forEach((each) => (each.open = true));
  const fonts = await document.fonts.load("1em 'Book Math'");
  const ids = all("[id]").map((each) => each.id);
  const overflow = document.documentElement.scrollWidth - document.documentElement.clientWidth;
  const faults = [
    ...all("img").filter((each) => !each.naturalWidth || !each.alt).map((each) => each.src),
    ...all(".unrendered, merror").map((each) => each.textContent),
    ...all("math").filter((each) => !each.getBoundingClientRect().width).map((m) => m.outerHTML),
    ...ids.filter((id, at) => ids.indexOf(id) !== at).map((id) => `two of #${id}`),
    ...(overflow > 0 ? [`${overflow}px too wide`] : []),
    ...(fonts.length ? [] : ["no font"]),
  ];
  const links = all("a[href]:not([href^=https])").map((each) => each.href);
  all("pre, code, script").forEach((each) => each.remove());
  faults.push(...(document.body.textContent.match(/(\\$(?!\\d+,\\d{3} )|\\\\[a-z]{2}).{0,30}/g) ?? []));
  return { ids, links, faults };
}"""


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("book") / "a course"
    init(root)
    assert "Warning:" not in run("course", "site", "--answers", cwd=root)
    run("course", "site", "--no-answers", "--to", "plain", cwd=root)
    return root


@pytest.fixture(scope="module")
def addresses(root):
    with serving(root) as server:
        yield {"disk": root.as_uri(), "server": server.url}


def confine(page, base):
    """Block whatever is outside the site. The list gathers every complaint."""
    errors = []
    page.route(lambda url: not url.startswith(base), lambda route: route.abort())
    page.on("requestfailed", lambda request: errors.append(request.url))
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.on("console", lambda line: errors.append(line.text) if line.type == "error" else None)
    return errors


@pytest.mark.parametrize("where, folder", [("disk", "site"), ("server", "plain")])
def test_every_page(page, root, addresses, where, folder):
    site, base = root / folder, f"{addresses[where]}/{folder}/"
    errors = confine(page, base)
    page.set_viewport_size(PHONE)
    pages = {}
    for path in sorted(site.rglob("*.html")):
        url = base + quote(path.relative_to(site).as_posix())
        page.goto(url)
        pages[url] = page.evaluate(SURVEY)
    assert len(pages) == 2 * len(ASSIGNMENTS) + len(APPENDICES)
    assert not {url: found["faults"] for url, found in pages.items() if found["faults"]}
    page.goto(base + "search.html")
    links = {base + url for url in page.evaluate("INDEX.map((entry) => entry.url)")}
    for link in links.union(*(found["links"] for found in pages.values())):
        url, anchor = urldefrag(link)
        assert url.startswith(base) and (site / unquote(url.removeprefix(base))).is_file(), link
        assert not anchor or unquote(anchor) in pages[url]["ids"], link
    assert not errors


@pytest.mark.parametrize("where, size", [("disk", DESKTOP), ("server", PHONE)])
def test_a_reader_searches_unfolds_and_moves_on(page, addresses, where, size):
    base = f"{addresses[where]}/site/"
    errors = confine(page, base)
    page.set_viewport_size(size)
    page.goto(base + "00-start/start.html")
    page.get_by_role("searchbox").fill("<b>zzzz")
    page.keyboard.press("Enter")
    page.get_by_text("No results for “<b>zzzz”").wait_for()
    page.get_by_role("searchbox").fill("Gradient desc")
    page.locator("#results a").first.click()
    page.wait_for_url("**/regression.html?*gradient-descent")

    exercise = page.locator("#mean_squared_error")
    assert exercise.locator(".docstring").is_visible()
    assert not exercise.locator(".answer pre").is_visible()
    exercise.locator(".answer summary").click()
    assert "return" in exercise.locator(".answer pre").inner_text()

    if size is PHONE:
        page.get_by_role("button", name="Chapters").click()
    page.locator(".chapters a:visible", has_text="Linear algebra").click()
    page.wait_for_url("**/linear-algebra.html")
    assert not errors


def test_the_notebook_downloads(page, addresses):
    page.goto(f"{addresses['server']}/site/00-start/start.html")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the notebook").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        assert "start.ipynb" in archive.namelist()
