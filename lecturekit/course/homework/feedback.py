"""A student's feedback page: each question, their answer, what was right, and what to reread."""

import re
from collections.abc import Iterator
from html import escape

from ...display import Table
from .markup import to_html
from .master import Part
from .match import Matching
from .rebuild import Step, by_question
from .standing import Standing

HEAD = """\
<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<style>
:root { color-scheme: light dark }
body { font: 1rem/1.5 system-ui, sans-serif; max-width: 50rem; margin: 2rem auto; padding: 0 1rem }
th, td { padding: .2rem 1.5rem .2rem 0; text-align: left }
body > h2 { margin-top: 2.5rem; padding-top: 1rem; border-top: 2px solid #8886 }
div :is(h1, h2, h3) { font-size: 1rem }
div { overflow: auto hidden }
pre { font-size: .85rem }
math[display=block] { margin: .5rem 0 }
mi.function { padding: 0 .15em }
img { max-width: 100% }
pre, .answer { background: #8882; padding: .6rem; white-space: pre-wrap; overflow-wrap: anywhere }
.answer { white-space: normal }
.wrong, .right, .comment { border-left: 4px solid #d55e00; padding-left: .6rem; margin: .6rem 0 }
:is(.wrong, .right, .comment) p { margin: .2rem 0 }
.right { border-color: #009e73 }
.comment { border-color: #0072b2 }
</style>"""
# The sheet's notes can name classmates, so a student is told only this much.
NOT_GRADED = {
    "missing": "No file of yours was found.",
    "unreadable": "Your file could not be read as a notebook.",
    "wrong assignment": "Your file is not this assignment.",
}
BACKGROUND = re.compile(r"^\*Background: (.+)\*$", re.MULTILINE)


def _text(tag: str, text: str, style: str = "") -> str:
    opening = f'{tag} class="{style}"' if style else tag
    return f"<{opening}>{escape(text)}</{tag}>" if text else ""


def _box(style: str, html: str) -> str:
    return f'<div class="{style}">{html}</div>'


def feedback_page(standing: Standing) -> str:
    """Return the page. It holds nothing that a run with hidden checks printed."""
    master = standing.master
    title = f"{master.name}: {standing.name} ({standing.id})"
    page = [HEAD, _text("title", title), _text("h1", title)]
    if standing.total is None:
        reason = NOT_GRADED.get(standing.status, "Your work has not been graded yet.")
        return "\n".join([*page, _text("p", f"{reason} There is no score. Contact your lecturer.")])

    earned = [(q.name, standing.points(q), q.points) for q in master.questions]
    rows = [[name, "not marked yet" if got is None else got, most] for name, got, most in earned]
    rows += [["extra credit", standing.extra, ""]] if standing.extra else []
    heading = f"{standing.total:g} of {master.points:g} points" + " so far" * bool(
        standing.unmarked
    )
    page.append(Table(heading, ["Question", "Points", "Out of"], rows)._repr_html_())
    steps = by_question(Matching(master, standing.result.upload.cells))
    for question in master.questions:
        page += _question(standing, question, steps[question.name])
    return "\n".join(filter(None, page)) + "\n"


def _question(standing: Standing, question: Part, steps: list[Step]) -> Iterator[str]:
    result, points = standing.result, standing.points(question)
    verdict = "not marked yet" if points is None else f"{points:g} of {question.points:g}"
    yield _text("h2", f"{question.name}: {verdict}")
    # What the checks said would contradict a marker who has overruled them.
    overruled = question.is_check and points != (result.scores or {}).get(question.name)
    texts = _wording(steps)
    errors = set()
    for step in steps:
        if step.part and step in texts:
            yield _box("question", to_html(BACKGROUND.sub("", step.source), step.part.attachments))
        elif step.own and step.kind == "code":
            yield _text("pre", step.source)
        elif step.own:
            yield _box("answer", to_html(step.source, step.attachments))
        if not overruled and (error := result.errors.get(step.label, "")) not in errors:
            errors.add(error)
            yield _text("p", error, "wrong")
    if overruled:
        yield _text("p", "Your marker read this answer and set its points.", "comment")
    else:
        for value, right, reply in result.values.get(question.name, ()):
            said = f"✓ **{value}**: right." if right else f"✗ **{value}**: not right. {reply}"
            yield _box("right" if right else "wrong", to_html(said))
    for step in steps:
        if step.part and (comment := standing.mark(step.part).comment):
            yield _box("comment", _text("b", "Your marker writes:") + to_html(comment))
    if points is not None and points < question.points:
        for background in BACKGROUND.findall("\n".join(step.source for step in texts)):
            yield _box("comment", to_html(f"**To reread:** {background}"))


def _wording(steps: list[Step]) -> list[Step]:
    """Return the question's text. A new heading below given code leaves out what came above it."""
    texts: list[Step] = []
    given = [step for step in steps if step.part and not step.part.is_answer]
    for above, step in zip([None, *given], given, strict=False):
        if step.kind != "code":
            starts_afresh = above and above.kind == "code" and step.source.startswith("#")
            texts = [step] if starts_afresh else [*texts, step]
    return texts
