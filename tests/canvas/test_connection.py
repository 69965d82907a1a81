import logging
import sys
import threading
import traceback

import pytest

from course_utils.canvas import api as api_module
from course_utils.canvas import transport
from course_utils.canvas.api import Api
from course_utils.errors import CourseError
from course_utils.settings import CourseGrader
from tests.canvas.stand_in import TOKEN

THROTTLED = [(429, b"429 Too Many Requests"), (403, b"403 Forbidden (Rate Limit Exceeded)")]


@pytest.fixture
def api(canvas):
    return Api(CourseGrader(canvas_url=canvas.site.url + "/", canvas_course=7))


def error_of(function, *arguments):
    with pytest.raises(CourseError) as caught:
        function(*arguments)
    assert TOKEN[-12:] not in "".join(traceback.format_exception(caught.value))
    return str(caught.value)


def test_throttling_is_waited_out_but_not_for_ever(api, canvas):
    canvas.fail("GET", "sections", *THROTTLED)
    assert len(api.every("sections")) == 2
    canvas.fail("GET", "sections", *THROTTLED * 2)
    assert "still limiting" in error_of(api.every, "sections")


@pytest.mark.parametrize(
    "answer, words",
    [
        ((403, b"user not authorized"), "Canvas refused courses/7/sections: user not authorized"),
        ((400, f"Bad header: Bearer {TOKEN}".encode()), "Bad header: Bearer [token]"),
        ((404, b""), "c.CourseGrader.canvas_course"),
        ((503, b""), "503"),
        ((200, b"<html>Log in</html>"), "does not answer as Canvas does"),
        (None, "failed (ConnectionError)"),
    ],
)
def test_a_bad_answer_is_explained(api, canvas, answer, words):
    canvas.fail("GET", "sections", answer)
    assert words in error_of(api.every, "sections")


def test_a_request_and_a_job_time_out(api, canvas, monkeypatch):
    monkeypatch.setattr(transport, "TIMEOUT", 0.1)
    monkeypatch.setattr(api_module, "JOB_SECONDS", -1)
    over = threading.Event()
    canvas.fail("GET", "sections", lambda _: over.wait(5) and None)
    assert "took too long" in error_of(api.every, "sections")
    over.set()
    assert "has not entered" in error_of(api.finish, {"id": 1, "workflow_state": "running"})


def test_a_link_to_another_host_is_not_followed(api, canvas):
    canvas.links_to = canvas.store.url
    assert "is not c.CourseGrader.canvas_url" in error_of(api.every, "search_users")
    assert not canvas.store.seen


def test_a_file_elsewhere_or_a_redirect_there_gets_no_token(api, canvas):
    (file,) = canvas.hand_in(101, "2027-01-10T12:00:00Z", {"a.json": b"{}"})
    direct = f"{canvas.store.url}/{file['id']}"
    canvas.fail("GET", "late_policy", (307, b"", {"Location": direct}))
    assert api.download(file) == api.download(file | {"url": direct}) == b"{}"
    assert api.call("GET", "late_policy") == {}
    assert len(canvas.store.seen) == 3 and "Authorization" not in str(canvas.store.seen)


@pytest.mark.parametrize("status, host", [(303, "store"), (201, "store"), (303, "site")])
def test_an_upload_gets_no_token_and_is_confirmed(api, canvas, status, host):
    canvas.upload_status, canvas.uploads_to = status, getattr(canvas, host).url
    id = api.upload("assignments/50/submissions/101/comments/files", "a.html", b"page")
    assert canvas.files[id] == ("a.html", b"page")


def test_a_proxy_never_sees_the_token_in_the_clear(api, canvas, monkeypatch):
    monkeypatch.setenv("http_proxy", canvas.store.url)
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    assert len(api.every("sections")) == 2 and not canvas.store.seen


@pytest.mark.parametrize(
    "url",
    [
        "http://canvas.example.edu",
        "http://localhost.example.edu",
        "http://localhost@example.edu",
        "canvas.example.edu",
        "https://canvas.example.edu/courses/7",
    ],
)
def test_an_unsafe_address_is_refused_before_any_request(url):
    assert "must begin with https://" in error_of(transport.Transport, url)


@pytest.mark.parametrize(
    "token, words",
    [("", "Set the environment"), (f"{TOKEN}\nx", "and nothing else"), ("old", "Has it expired?")],
)
def test_a_missing_or_bad_token_is_explained(room, monkeypatch, token, words):
    monkeypatch.setenv("CANVAS_TOKEN", token)
    assert words in room.command("canvas", "pull", status=1)


def test_the_token_is_neither_logged_nor_stored(graded, caplog):
    with caplog.at_level(logging.DEBUG):
        graded.command("canvas", "push", "00", "--yes")
    assert "Authorization" in caplog.text and TOKEN[-4:] not in caplog.text
    stored = [path for path in graded.root.rglob("*") if path.is_file()]
    assert not [path for path in stored if TOKEN.encode() in path.read_bytes()]


def test_it_names_what_it_lacks(empty, monkeypatch):
    assert "c.CourseGrader.canvas_course = 1234" in empty.command("canvas", "pull", status=1)
    monkeypatch.setitem(sys.modules, "canvasapi", None)
    assert "'.[canvas]'" in empty.command("canvas", "pull", status=1)
