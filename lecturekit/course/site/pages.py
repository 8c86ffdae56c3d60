"""Have Sphinx render the lessons and the manual. This module is also its extension."""

import io
import re
import shutil
import sys
from importlib.metadata import metadata
from importlib.resources import files
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.util.console import nocolor
from sphinx.util.docutils import docutils_namespace, patch_docutils
from sphinx.util.logging import getLogger

from ...live.showing import FRONT, bundle

TITLE = "Likelihood and estimation"
STATIC = Path(__file__).parent / "static"
IMAGES = (".png", ".jpg", ".jpeg", ".svg", ".gif", ".webp")
HOME = """\
# {title}

A course that you can move. Each lesson asks you to predict what a picture will do, lets you drag
its sliders to find out, and then explains what you saw.

The sliders here step through pictures drawn in advance, so they need nothing installed. For every
setting, and to run the code, download a lesson's notebook and open it with [lecturekit](README.md).

```{{toctree}}
:caption: Lessons
:maxdepth: 1

{lessons}
```

```{{toctree}}
:caption: Manual
:maxdepth: 1

About lecturekit <README>
{manual}
```
"""
SETTINGS = {
    "project": TITLE,
    "extensions": ["myst_nb", "sphinx.ext.githubpages", __name__],
    "html_title": TITLE,
    "html_theme": "furo",
    "html_static_path": [str(STATIC), str(FRONT / "live.css"), "live.js"],
    "html_css_files": ["live.css", "site.css"],
    "html_js_files": [(name, {"defer": "defer"}) for name in ("live.js", "scrolling.js")],
    "html_favicon": str(STATIC / "icon.svg"),
    "html_copy_source": False,
    "html_show_copyright": False,
    "html_use_index": False,
    "pygments_style": "github-light-high-contrast",
    "pygments_dark_style": "github-dark-high-contrast",
    "highlight_language": "none",
    # Curled quotation marks would spoil the options and file names that the prose quotes.
    "smartquotes": False,
    "myst_enable_extensions": ["dollarmath", "strikethrough"],
    "myst_dmath_double_inline": True,
    "myst_heading_anchors": 6,
    "suppress_warnings": ["myst.header", "myst.strikethrough"],
    "nb_execution_mode": "off",
    "nb_render_markdown_format": "myst",
    "mathjax_path": "mathjax/tex-chtml-full.js",
    "mathjax3_config": {
        "options": {"enableMenu": False},  # its choices would fetch parts that are not copied
        "chtml": {"matchFontHeight": False, "scale": 1.1},  # folded text cannot be measured
    },
}


def render(course: Path, lessons: list[Path], source: Path, site: Path) -> None:
    """Add the manual and a home page to the lessons' pages in ``source``, and build the site."""
    manual = sorted((course / "docs").glob("*.md"))
    images = [
        path
        for path in (*(course / "docs").rglob("*"), *(course / "notebooks").rglob("*"))
        if path.suffix.lower() in IMAGES and not path.is_relative_to(course / "notebooks/homework")
    ]
    for path in (*manual, *images):
        copy = source / path.relative_to(course)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)
    (source / "README.md").write_text(_readme(course), encoding="utf-8")
    home = HOME.format(
        title=TITLE,
        lessons="\n".join(f"notebooks/{path.stem}" for path in lessons),
        manual="\n".join(f"docs/{path.stem}" for path in manual),
    )
    (source / "index.md").write_text(home, encoding="utf-8")

    # One plain script, since a browser loads no module in a page opened from the disk.
    script = bundle(Path(__file__).parent / "front" / "site.js")
    (source / "live.js").write_text(f'"use strict";\n{{\n{script}}}\n', encoding="utf-8")

    # A theme's own settings are read from this file alone.
    settings = SETTINGS | {"course_folder": str(course)}
    conf = "".join(f"{name} = {value!r}\n" for name, value in settings.items())
    (source / "conf.py").write_text(conf, encoding="utf-8")
    warnings, trees = io.StringIO(), source.with_name("doctrees")
    nocolor()
    with patch_docutils(), docutils_namespace():
        Sphinx(source, source, site, trees, "html", status=None, warning=warnings).build()
    print(warnings.getvalue().replace(str(source), str(course)), end="", file=sys.stderr)
    for path in lessons:
        shutil.copyfile(path, site / "notebooks" / path.name)
    _copy_mathjax(site / "_static" / "mathjax")


def _readme(course: Path) -> str:
    if (course / "README.md").is_file():
        return (course / "README.md").read_text(encoding="utf-8")
    # A wheel carries the README as its description.
    return str(metadata("lecturekit").json["description"])


def _copy_mathjax(folder: Path) -> None:
    package = Path(str(files("mathjax"))) / "static" / "mathjax"
    shutil.copytree(package / "es5/output/chtml/fonts", folder / "output/chtml/fonts")
    for name in ("es5/tex-chtml-full.js", "LICENSE"):
        shutil.copy(package / name, folder)


def setup(app: Sphinx) -> None:
    """Register the extension."""
    app.add_config_value("course_folder", "", "env")
    app.set_html_assets_policy("always")  # Sphinx cannot see the formulas inside our own HTML
    app.connect("doctree-read", _mend_links)
    app.connect("html-page-context", _level_captions, priority=900)


def _level_captions(_app: Sphinx, _page: str, _template: str, context: Any, _tree: Any) -> None:
    """Give the captions of the contents the level that screen readers need of a heading."""
    for part in {"body", "furo_navigation_tree"} & context.keys():
        context[part] = context[part].replace('role="heading">', 'role="heading" aria-level="2">')


def _mend_links(app: Sphinx, tree: Any) -> None:
    """Make links that are written for JupyterLab and GitHub work between the site's pages."""
    for link in list(tree.findall(addnodes.pending_xref)):
        address = link["reftarget"].partition("#")[0]
        if link["refdomain"] == "doc":
            # JupyterLab keeps a heading's capitals and punctuation; MyST, like GitHub, drops them.
            link["reftargetid"] = re.sub(r"[^\w-]", "", (link["reftargetid"] or "").lower())
        elif address:
            # What the site does not hold, such as a homework master, is named but not linked.
            course = Path(app.config.course_folder)
            shipped_whole = (course / "README.md").is_file()
            if shipped_whole and not ((course / app.env.docname).parent / address).exists():
                getLogger(__name__).warning(f"There is no {address} to link to.", location=link)
            link.replace_self(nodes.inline("", "", *link[0].children))
