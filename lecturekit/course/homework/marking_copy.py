"""The notebook that a marker sees in nbgrader's interface, with the guides and hidden checks."""

import re
from typing import Any

from nbformat import NotebookNode

from .master import MARKER_LINE, new_cell, new_notebook
from .sandbox import STOPS, Outcome
from .scoring import Scored


def defused(markdown: str, attachments: dict[str, Any]) -> str:
    r"""Return a student's Markdown with no live HTML or links, which would run as the marker.

    A space breaks a tag or a link, and leaves mathematics as it was. Attached pictures still show.

    >>> defused("<b> if $a<b$ [x](javascript:f()) ![y](attachment:y.png)", {"y.png": {}})
    '< b> if $a< b$ [x] (javascript:f()) ![y](attachment:y.png)'
    """
    pictures = "".join(rf"(?!\(attachment:{re.escape(name)}\))" for name in attachments)
    markdown = re.sub(rf"\](?=[(:]){pictures}", "] ", markdown)
    markdown = re.sub(r"\\(?=href|require)", "", markdown)  # MathJax's own links and loader
    # A heading "q7" would take the HTML id of the box for q7's mark.
    markdown = re.sub(r"(?m)^(#+ +)(?=\S)", "\\1\N{ZERO WIDTH SPACE}", markdown)
    return re.sub(r"<(?=[A-Za-z/!?])", "< ", markdown)


def _outputs(outcome: Outcome, credit: str) -> list[dict[str, Any]]:
    outputs: list[dict[str, Any]] = [
        {"output_type": "display_data", "data": {"image/png": picture}, "metadata": {}}
        for picture in outcome.pictures
    ]
    if outcome.text:
        outputs.insert(0, {"output_type": "stream", "name": "stdout", "text": outcome.text})
    if credit:
        verdict = f"{credit}: {'wrong' if outcome.failed else 'right'}\n"
        outputs.insert(0, {"output_type": "stream", "name": "stdout", "text": verdict})
    if outcome.failed:
        said = f"This cell {STOPS[outcome.stop]}." if outcome.stop else outcome.error
        outputs.append({"output_type": "error", "ename": "", "evalue": "", "traceback": [said]})
    return outputs


def marking_copy(scored: Scored, work: str) -> NotebookNode:
    """Return the rebuilt notebook with its outputs, and with the digest of the work in it."""
    cells = []
    for number, step in enumerate(scored.steps):
        part = step.part
        source = part.full if part and not part.is_answer else step.source
        if step.own and step.kind != "code":
            source = defused(source, step.attachments)
        if part:
            cells.append(part.cell(source, step.attachments))
        else:
            cells.append(new_cell(step.kind, source, f"extra-{number}", step.attachments))
        for task, outcome in scored.of(step):
            cells[-1].outputs += _outputs(outcome, task.credit if task else "")
        if part and part.is_answer and part.is_written:
            model = MARKER_LINE.sub("", part.full)
            model = f"```python\n{model}\n```" if part.kind == "code" else model
            guide = f"*BEGIN MARK SCHEME*\n\n{model}\n\n*END MARK SCHEME*"
            cells.append(new_cell("markdown", guide, f"guide-{number}", part.attachments))
    return new_notebook(cells, work=work)
