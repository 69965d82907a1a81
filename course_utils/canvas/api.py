"""Calls to Canvas, in plain data. Whatever goes wrong is a `CourseError`."""

import contextlib
import time
from collections.abc import Iterator
from datetime import datetime
from typing import Any

import requests
from canvasapi import exceptions
from canvasapi.paginated_list import PaginatedList
from canvasapi.requester import Requester
from canvasapi.util import combine_kwargs

from course_utils.canvas.transport import TOKEN, Transport
from course_utils.errors import CourseError
from course_utils.settings import CourseGrader
from course_utils.times import read_time

Json = dict[str, Any]
POLL_SECONDS, JOB_SECONDS = 1.0, 900.0


class NotFound(CourseError):
    pass


class Api:
    """A path is below the course's own, unless it begins with a slash."""

    def __init__(self, settings: CourseGrader) -> None:
        if not (settings.canvas_url and settings.canvas_course):
            raise CourseError(
                "Name your Canvas course in nbgrader_config.py. For "
                "https://canvas.example.edu/courses/1234, add:\n"
                'c.CourseGrader.canvas_url = "https://canvas.example.edu"\n'
                "c.CourseGrader.canvas_course = 1234"
            )
        self.course, self.transport = settings.canvas_course, Transport(settings.canvas_url)
        # canvasapi would log the token's end, and sign a request to any host.
        self.requester = Requester(self.transport.address, "withheld")
        self.session = self.requester._session
        for scheme in ("http://", "https://"):
            self.session.mount(scheme, self.transport)

    def call(self, method: str, path: str, **values: Any) -> Json:
        with self._explained(path := self._full(path)):
            return self.requester.request(method, path, _kwargs=combine_kwargs(**values)).json()

    def every(self, path: str, **values: Any) -> list[Json]:
        with self._explained(path := self._full(path)):
            query = combine_kwargs(**values)
            # canvasapi's own classes would try every field of every row as a date.
            rows = PaginatedList(lambda _, row: row, self.requester, "GET", path, _kwargs=query)
            return list(rows)

    def download(self, file: Json) -> bytes:
        """No more is read than Canvas promised, since that is what the limits were held to."""
        data = bytearray()
        with self._explained("a file"), self.session.get(file["url"], stream=True) as response:
            for chunk in response.iter_content(2**16) if response.ok else []:
                data += chunk
                if len(data) > file["size"]:
                    break
        if not response.ok or len(data) != file["size"]:
            why = "its size was not as promised" if response.ok else f"error {response.status_code}"
            raise NotFound(f"it could not be downloaded ({why})")
        return bytes(data)

    def upload(self, path: str, name: str, data: bytes) -> int:
        """The new file's id. canvasapi's uploader does not follow the answer "201 Created"."""
        ticket = self.call("POST", path, name=name, size=len(data))
        with self._explained("an upload"):
            url, form = ticket["upload_url"], ticket["upload_params"]
            response = self.session.post(url, form, files={"file": (name, data)})
            if response.status_code == 201 and "Location" in response.headers:
                response = self.session.get(response.headers["Location"])
            if not response.ok:
                raise exceptions.CanvasException(f"error {response.status_code}")
            return response.json()["id"]

    def finish(self, job: Json) -> None:
        give_up = time.monotonic() + JOB_SECONDS
        while job["workflow_state"] != "completed":
            if job["workflow_state"] == "failed":
                why = self.transport.quote(job.get("message") or "it gave no reason")
                raise CourseError(f"Canvas's job of entering the grades failed: {why}.")
            if time.monotonic() > give_up:
                raise CourseError("Canvas has not entered the grades after 15 minutes.")
            time.sleep(POLL_SECONDS)
            job = self.call("GET", f"/progress/{job['id']}")

    def _full(self, path: str) -> str:
        return path[1:] if path.startswith("/") else f"courses/{self.course}/{path}"

    @contextlib.contextmanager
    def _explained(self, what: str) -> Iterator[None]:
        """The cause is dropped, as it may quote a header or a signed address."""
        site = self.transport.address
        try:
            yield
        except exceptions.InvalidAccessToken:
            raise CourseError(f"{site} does not accept {TOKEN}. Has it expired?") from None
        except exceptions.ResourceDoesNotExist:
            raise NotFound(f"{site} has no {what}. Check c.CourseGrader.canvas_course.") from None
        except exceptions.CanvasException as error:
            raise CourseError(f"Canvas refused {what}: {self.transport.quote(error)}") from None
        except requests.Timeout:
            raise CourseError(f"Canvas took too long to answer about {what}.") from None
        except requests.JSONDecodeError:
            raise CourseError(f"{site} does not answer as Canvas does about {what}.") from None
        except requests.RequestException as error:
            kind = type(error).__name__
            raise CourseError(f"The connection to {site} failed ({kind}), for {what}.") from None


def moment(text: str | None) -> datetime | None:
    return read_time(text, None) if text else None
