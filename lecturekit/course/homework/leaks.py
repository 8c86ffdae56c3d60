"""The slips in a master that would put an answer or a hidden check into every handout."""

import re
from difflib import get_close_matches

from . import HomeworkError
from .master import CREDIT_LINE, REGIONS, Master, Part

MARKERS = {
    f"{word}{region}".replace(" ", ""): f"{meant} {region}"
    for word, meant in [("BEGIN", "BEGIN"), ("START", "BEGIN"), ("END", "END")]
    for region in REGIONS
}
ANSWER_HEADING = re.compile(r"[\s#*_]*(model )?(answer|solution)[*_]*([:.]|\s*\n)", re.IGNORECASE)


def refuse_leaks(master: Master) -> None:
    """Refuse a master that seems to give something away, and name the cell."""
    for number, part in enumerate(master.parts, start=1):
        if slip := _slip(part):
            cell = f"cell {number}" + f" ({part.name})" * bool(part.name)
            raise HomeworkError(f"Nothing was assigned. In {master.name}, {cell} {slip}.")


def _slip(part: Part) -> str:
    for line in part.public.splitlines():
        letters = re.sub(r"[^A-Z]", "", line.partition(":")[0].upper())
        is_recipe = part.is_personal and re.search("(BEGIN|END) PERSONAL DATA", line)
        if not is_recipe and (close := get_close_matches(letters, MARKERS, 1, cutoff=0.85)):
            return f"has the line {line.strip()!r}. Write {MARKERS[close[0]]} exactly, or reword it"
    if CREDIT_LINE.search(part.public):
        return "has a CREDIT line outside its hidden tests"
    is_untyped = part.kind != "code" and not part.name
    has_guide = "BEGIN MARK SCHEME" in part.full
    if (has_guide and not part.is_written) or (is_untyped and ANSWER_HEADING.match(part.full)):
        return (
            "looks like a written answer. Set its type to Manually graded answer, "
            "or to Read-only if students are meant to see it"
        )
    return ""
