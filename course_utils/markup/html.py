"""Markdown as HTML that needs no script: formulas are MathML, and code is coloured."""

from collections.abc import Sequence
from typing import Any
from xml.etree.ElementTree import ParseError

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape
from math_core import LatexError
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import TextLexer, get_lexer_by_name
from pygments.util import ClassNotFound

from course_utils.markup import formulas

FORMATTER = HtmlFormatter(nowrap=True, style="xcode")
MATHEMATICS = ("math_inline", "math_inline_double", "math_block", "amsmath")


def parser(html: bool, prices: bool = False) -> MarkdownIt:
    """Without `html`, a tag is shown as it was typed. With `prices`, so is "$1 or $2"."""
    markdown = MarkdownIt("commonmark", {"typographer": True, "html": html})
    markdown.enable(["table", "strikethrough", "smartquotes"])
    markdown.use(dollarmath_plugin, allow_labels=False, double_inline=True, allow_digits=not prices)
    return markdown.use(amsmath_plugin)


def renderer(html: bool, prices: bool = False) -> MarkdownIt:
    """Formulas that cannot be drawn are shown as text, and listed in the environment's "bad"."""
    markdown = parser(html, prices)
    for kind in MATHEMATICS:
        markdown.add_render_rule(kind, formula)
    markdown.add_render_rule("fence", _fence)
    markdown.add_render_rule("table_open", lambda *_: '<div class="table"><table>')
    markdown.add_render_rule("table_close", lambda *_: "</table></div>")
    return markdown


def coloured(source: str, language: str = "python") -> Markup:
    try:
        lexer = get_lexer_by_name(language)
    except ClassNotFound:
        lexer = TextLexer()
    html = highlight(source, lexer, FORMATTER).rstrip("\n")
    return Markup(f'<pre class="code"><code>{html}</code></pre>')


def colours() -> str:
    return "\n".join(FORMATTER.get_token_style_defs(".code"))


def formula(_renderer: Any, tokens: Sequence[Token], at: int, _options: Any, env: Any) -> str:
    tex = tokens[at].content.strip()
    try:
        if tokens[at].type != "math_inline":
            return f'<span class="formula">{formulas.display(tex)}</span>'
        *pieces, last = formulas.inline(tex)
    except (LatexError, ParseError) as error:
        env.setdefault("bad", []).append(f"${tex}$ ({error})")
        return f'<code class="unrendered">{escape(tex)}</code>'
    # Keep a comma or full stop from starting the next line.
    if at + 1 < len(tokens) and (after := tokens[at + 1]).type == "text":
        rest = after.content.lstrip(".,;:?!)")
        last += after.content.removesuffix(rest)
        after.content = rest
    return "<wbr>".join([*pieces, f'<span class="unbroken">{last}</span>'])


def _fence(_renderer: Any, tokens: Sequence[Token], at: int, *_: Any) -> str:
    return coloured(tokens[at].content, tokens[at].info.strip() or "text")
