"""Markdown as HTML that needs no script and no internet, and in which anyone's text stays text."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from html import escape, unescape
from typing import Any
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

LAYOUT = re.compile(
    r"display.*|mathvariant|stretchy|fence|accent.*|form|.*size|.*space|.*spacing"
    r"|.*align|.*lines|linethickness|movablelimits|notation|scriptlevel|width"
)


def _mathml(element: Element) -> str:
    """Write the elements out afresh, because the converter's own text leaves tags unescaped."""
    settings = (f' {k}="{escape(v)}"' for k, v in element.items() if LAYOUT.fullmatch(k))
    # Browsers leave no space round a name such as ln.
    style = ' class="function"' * (
        element.tag == "mi" and bool(re.fullmatch("[a-z]{2,}", element.text or ""))
    )
    inside = escape(unescape(element.text or "")) + "".join(map(_mathml, element))
    return f"<{element.tag}{style}{''.join(settings)}>{inside}</{element.tag}>"


def _formula(tex: str, display: bool) -> str:
    # Broken TeX raises many kinds of error, and macros can grow without limit.
    with suppress(Exception):
        if not re.search(r"\\(def|newcommand|newenvironment)", tex):
            # The converter knows aligned equations only by their other name.
            known = tex.replace("{aligned}", "{align*}")
            return _mathml(convert_to_element(known, display="block" if display else "inline"))
    return f"<code>{escape(tex)}</code>"


def _picture(_: Any, tokens: Sequence[Any], index: int, __: Any, attachments: Any) -> str:
    token = tokens[index]
    name = _MARKDOWN.normalizeLinkText(token.attrs["src"]).removeprefix("attachment:")
    for kind, content in attachments.get(name, {}).items():
        return (
            f'<img alt="{escape(token.content)}" src="{escape(f"data:{kind};base64,{content}")}">'
        )
    return escape(f"[picture not attached: {name[:100]}]")


_MARKDOWN = MarkdownIt("js-default").disable(["link", "autolink", "reference"])
_MARKDOWN.use(amsmath_plugin, renderer=lambda tex: _formula(tex, True))
_MARKDOWN.use(
    dollarmath_plugin,
    allow_labels=False,
    double_inline=True,
    renderer=lambda tex, options: _formula(tex, options["display_mode"]),
)
_MARKDOWN.add_render_rule("image", _picture)


def to_html(markdown: str, attachments: dict[str, Any] | None = None) -> str:
    """Return a cell or a comment as HTML. Its only pictures are those attached to it.

    >>> to_html("<b>*Hi*</b> [me](https://example.org)")
    '<p>&lt;b&gt;<em>Hi</em>&lt;/b&gt; [me](https://example.org)</p>\\n'
    """
    return _render(markdown, attachments) if attachments else _render_once(markdown)


@lru_cache(maxsize=256)  # every student's page has the same questions
def _render_once(markdown: str) -> str:
    return _render(markdown, {})


def _render(markdown: str, attachments: dict[str, Any]) -> str:
    # JupyterLab users resize a photograph by writing it as a tag.
    tag = r"""<img [^<>]*src=["'](attachment:[^"'<>]+)["'][^<>]*>"""
    return _MARKDOWN.render(re.sub(tag, r"![](<\1>)", markdown), attachments)
