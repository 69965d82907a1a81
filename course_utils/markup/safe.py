"""What a student wrote, as HTML in which nothing runs, loads or leads anywhere."""

import re
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Any

import nh3
from markdown_it.token import Token
from markupsafe import Markup, escape

from course_utils.markup import without_picture_tags
from course_utils.markup.html import MATHEMATICS, formula, renderer

LONGEST, LONGEST_FORMULA, DEEPEST_FORMULA = 200_000, 3000, 40
# As a picture, SVG runs no script and loads nothing.
INLINE = re.compile(r"data:image/(png|jpeg|gif|webp|svg\+xml);base64,[A-Za-z0-9+/=\s]*")
TAGS = """
    p br hr div span pre code blockquote ul ol li b strong i em s sub sup h1 h2 h3 h4 h5 h6 wbr img
    table caption thead tbody tr th td math mi mn mo mtext mspace mrow mfrac msqrt mroot msub msup
    msubsup munder mover munderover mtable mtr mtd mstyle mpadded mphantom
""".split()  # noqa: SIM905
ATTRIBUTES = """
    colspan rowspan start alt src displaystyle stretchy lspace rspace accent
    linethickness mathvariant
""".split()  # noqa: SIM905
CLEANER = nh3.Cleaner(
    tags=set(TAGS),
    attributes={"*": set(ATTRIBUTES), "mspace": {"width"}},
    attribute_filter=lambda tag, name, value: (
        None if name == "src" and not INLINE.fullmatch(value) else value
    ),
    allowed_classes={"span": {"formula", "unbroken"}, "div": {"table"}},
    url_schemes={"data"},
)


def safe_html(html: str) -> Markup:
    return Markup(CLEANER.clean(html))


def safe_markdown(text: str, pictures: Mapping[str, str] = {}, formulas: bool = True) -> Markup:
    """`pictures` gives a `data:` address for each name. Without `formulas`, TeX stays as typed."""
    if len(text) > LONGEST + sum(len(each[0]) for each in INLINE.finditer(text)):
        return Markup("<pre>{}</pre><p>The rest is too long to show.</p>").format(text[:LONGEST])
    env = {"pictures": pictures, "formulas": formulas}
    return safe_html(MARKDOWN.render(without_picture_tags(text), env))


def _image(_renderer: Any, tokens: Sequence[Token], at: int, _options: Any, env: Any) -> str:
    name = MARKDOWN.normalizeLinkText(str(tokens[at].attrs["src"]))
    address = env["pictures"].get(name.removeprefix("./"), name)
    if INLINE.fullmatch(address):
        return Markup('<img src="{}" alt="{}">').format(address, tokens[at].content or "A picture")
    return Markup("<i>[A picture that was not handed in: {}]</i>").format(name[:200])


def _link_end(_renderer: Any, tokens: Sequence[Token], at: int, *_: Any) -> str:
    start = next(tokens[i] for i in range(at, -1, -1) if tokens[i].type == "link_open")
    return "" if start.markup == "autolink" else f" ({escape(str(start.attrs['href'])[:200])})"


def _formula(_renderer: Any, tokens: Sequence[Token], at: int, options: Any, env: Any) -> str:
    tex = tokens[at].content
    depth = max(accumulate((letter == "{") - (letter == "}") for letter in tex), default=0)
    is_plain = len(tex) <= LONGEST_FORMULA and depth <= DEEPEST_FORMULA
    if env["formulas"] and is_plain and not re.search(r"\\(re)?newcommand|\\def", tex):
        return formula(_renderer, tokens, at, options, env)
    return f"<code>{escape(tokens[at].markup + tex + tokens[at].markup)}</code>"


MARKDOWN = renderer(html=False, prices=True)

MARKDOWN.add_render_rule("image", _image)
MARKDOWN.add_render_rule("link_open", lambda *_: "")
MARKDOWN.add_render_rule("link_close", _link_end)
for kind in MATHEMATICS:
    MARKDOWN.add_render_rule(kind, _formula)
