"""A platform's CSV file, read and written again in the dialect that it came in."""

import csv
import functools
import io
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from charset_normalizer import from_bytes

from course_utils.errors import CourseError
from course_utils.limits import MB

MAX_MB = 50
Row = list[str]


@dataclass
class Table:
    header: Row
    rows: list[Row]  # Each as long as the header.
    delimiter: str = ","
    newline: str = "\r\n"
    encoding: str = "utf-8-sig"

    @classmethod
    def read(cls, path: Path, find_header: Callable[[list[Row]], int | None], what: str) -> "Table":
        """Blank rows, and any titles above the header, are dropped: no platform takes them."""
        if path.stat().st_size > MAX_MB * MB:
            raise CourseError(f"{path} is over the limit of {MAX_MB} MB.")
        data = path.read_bytes()
        if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            raise CourseError(f"{path} is not a CSV file. Save it from the spreadsheet as CSV.")
        decoded = from_bytes(data, threshold=1, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
        if decoded is None:
            raise CourseError(
                f"{path} cannot be read, as its encoding is not UTF-8, UTF-16 or Windows-1252. "
                'Save it from the spreadsheet as "CSV UTF-8".'
            )
        text = str(decoded).lstrip("\ufeff")
        encoding = "utf-8-sig" if decoded.bom and decoded.encoding == "utf_8" else decoded.encoding
        readings = []
        for delimiter in ",;\t|":
            try:
                parsed = list(
                    csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True)
                )
            except csv.Error:
                continue
            rows = [row for row in parsed if any(cell.strip() for cell in row)]
            if (at := find_header(rows)) is not None:
                readings.append((delimiter, rows[at:]))
        if not readings:
            raise CourseError(
                f"{path} is not {what}, or has a quotation mark that is never closed."
            )
        # Split at its comma, a name such as "Student, Test" can pass for a narrow header.
        delimiter, (first, *rest) = max(readings, key=lambda reading: len(reading[1][0]))
        header, body = _squared(path, first, rest)
        return cls(header, body, delimiter, "\r\n" if "\r\n" in text else "\n", encoding)

    def column(self, *names: str) -> int | None:
        return find(self.header, *names)

    def add_column(self, name: str) -> int:
        for row in self.rows:
            row.append("")
        self.header.append(name)
        return len(self.header) - 1

    @functools.cached_property
    def decimal_mark(self) -> str:
        """A comma if the file's numbers have one, or if it has semicolons and no such numbers."""
        numbers = (
            re.fullmatch(r"\d+([.,])\d{1,2}", cell.strip()) for row in self.rows for cell in row
        )
        return next(
            (number[1] for number in numbers if number), "," if self.delimiter == ";" else "."
        )

    def format(self, value: float) -> str:
        return f"{value:.2f}".replace(".", self.decimal_mark)

    def encoded(self) -> bytes:
        text = io.StringIO()
        writer = csv.writer(text, delimiter=self.delimiter, lineterminator=self.newline)
        writer.writerows([self.header, *self.rows])
        return text.getvalue().encode(self.encoding)


def tidy(heading: str) -> str:
    """A heading, whatever its case, spacing or width of characters."""
    return re.sub(r"[\s_]+", " ", unicodedata.normalize("NFKC", heading)).strip().casefold()


def find(header: Row, *names: str) -> int | None:
    """The column with the first of these headings that is there."""
    headings = [tidy(cell) for cell in header]
    return next(
        (headings.index(name.casefold()) for name in names if name.casefold() in headings), None
    )


def number(text: str) -> float | None:
    """A number of points. Thousands are never grouped in these, so a comma is a decimal mark."""
    text = text.strip().replace(",", ".")
    return float(text) if re.fullmatch(r"\d+(\.\d*)?", text) else None


def _squared(path: Path, header: Row, rows: list[Row]) -> tuple[Row, list[Row]]:
    while not header[-1].strip():
        header = header[:-1]
    for row in rows:
        if any(cell.strip() for cell in row[len(header) :]):
            raise CourseError(
                f"{path}: the row that begins {row[0]!r} has more cells than the header."
            )
    return header, [(row + [""] * len(header))[: len(header)] for row in rows]
