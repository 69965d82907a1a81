"""What every request passes through, redirects included. Nothing else holds the token."""

import os
import re
import time
from typing import Any
from urllib.parse import urlsplit

import requests
from requests.adapters import HTTPAdapter

from course_utils.errors import CourseError
from course_utils.wording import printable

TOKEN = "CANVAS_TOKEN"
ADDRESS = re.compile(r"https://[\w.-]+(:\d+)?|http://(localhost|127\.0\.0\.1|\[::1\])(:\d+)?")
TIMEOUT = 60.0
WAITS = [1.0, 2, 4, 8, 16, 32, 60, 60]


class Transport(HTTPAdapter):
    def __init__(self, address: str) -> None:
        super().__init__()
        self.address = address.strip().rstrip("/").lower().removesuffix(":443")
        if not ADDRESS.fullmatch(self.address):
            raise CourseError(
                "c.CourseGrader.canvas_url must begin with https:// and end with the site's name, "
                'as in "https://canvas.example.edu".'
            )
        self._token = os.environ.get(TOKEN, "").strip()
        # A header with any other letter is refused by an error that quotes it.
        if not re.fullmatch(r"[!-~]+", self._token):
            raise CourseError(
                f"Set the environment variable {TOKEN} to an access token, and nothing else. "
                "Canvas makes one under Account > Settings > New Access Token."
            )

    def quote(self, text: object) -> str:
        """A server's words, fit to print even if they repeat the request."""
        return printable(str(text).replace(self._token, "[token]"))[:300]

    def send(self, request: requests.PreparedRequest, *_: Any, **options: Any) -> requests.Response:
        signed, url = request.copy(), request.url or ""
        # An upload asks for no token, and Canvas's own address may be the one that takes it.
        wants_token = signed.headers.pop("Authorization", None) or request.method == "GET"
        if url.startswith(self.address + "/") and wants_token:
            signed.headers["Authorization"] = f"Bearer {self._token}"
            if url.startswith("http:"):
                options["proxies"] = {}  # A proxy could read it.
        options["timeout"] = TIMEOUT
        for wait in WAITS:
            response = super().send(signed, **options)
            if not _is_throttled(response):
                response.request = request
                return self._checked(response)
            response.close()
            time.sleep(wait)
        raise CourseError("Canvas is still limiting requests after 3 minutes. Try again later.")

    def _checked(self, response: requests.Response) -> requests.Response:
        following = response.links.get("next", {}).get("url")
        if following and not following.startswith(self.address + "/api/v1/"):
            raise CourseError(
                f"Canvas says that a list goes on at {self.quote(urlsplit(following).netloc)}, "
                "which is not c.CourseGrader.canvas_url. If that is your site, put it there."
            )
        return response


def _is_throttled(response: requests.Response) -> bool:
    status = response.status_code
    return status == 429 or (status == 403 and "Rate Limit Exceeded" in response.text)
