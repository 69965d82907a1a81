"""The templates of the feedback page and the class report. Every value in them is escaped."""

import re

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from course_utils.wording import count

TEMPLATES = Environment(
    loader=PackageLoader("course_utils.term"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters["points"] = lambda value: f"{round(value, 2):g}"
TEMPLATES.filters["count_of"] = count
TEMPLATES.filters["names_as_code"] = lambda text: Markup(
    re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(escape(text)))
)
