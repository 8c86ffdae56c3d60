"""The cells that a handout adds to its master, and how they are recognised when it comes back."""

import re

# The first cell names the handout in plain text, which outlives renaming and stripped metadata.
STAMP = "*Handout `{}` for student `{}`. Work in this notebook, save it and hand it in.*"
CLASS_STAMP = (
    "*Handout `{}` for the whole class. Type your student id below, and run the cells from the "
    "top. Work in this notebook, save it and hand it in.*"
)
CLASS_DATA = """\
# The data of the whole class. Run this cell, and leave it as it is.
CLASS_DATA = "{}\""""
OWN_DATA = """\
STUDENT_ID = "{}"  # Type your student id between the quotation marks.

from lecturekit.handout import personal_data

MY_DATA = personal_data(STUDENT_ID, CLASS_DATA)"""
LAST_CELL = """\
# Before you hand in: save the notebook, then run this cell to see what is still blank.
from lecturekit.handout import report_blanks

report_blanks("{}", "{}")"""


def _pattern(template: str) -> str:
    return re.escape(template).replace(r"\{\}", r'([^`"\n]*)')


PACKED = re.compile(r'^CLASS_DATA = "[A-Za-z0-9+/=]+"$', re.MULTILINE)
_TYPED_ID = re.compile(r"^STUDENT_ID *=([^\n#]*).*", re.MULTILINE)
_LINES = "\n".join([STAMP, CLASS_STAMP, CLASS_DATA, OWN_DATA, LAST_CELL]).splitlines()
_ADDED = re.compile("|".join([_TYPED_ID.pattern, *map(_pattern, filter(None, _LINES))]))


def read_stamp(text: str) -> tuple[str, str]:
    """Return the assignment and the student that a notebook's text names, or empty strings.

    >>> read_stamp(CLASS_STAMP.format("hw1") + "\\nSTUDENT_ID = '007'")
    ('hw1', '007')
    """
    if stamp := re.search(_pattern(STAMP), text):
        return stamp[1][:200], stamp[2][:200]
    stamp = re.search(_pattern(CLASS_STAMP), text)
    typed = list(filter(None, (found[1].strip(" '\"") for found in _TYPED_ID.finditer(text))))
    return stamp[1][:200] if stamp else "", typed[-1][:200] if typed else ""


def without_stamps(source: str) -> str:
    """Return a cell less any lines that the handout added."""
    return "\n".join(line for line in source.split("\n") if not _ADDED.fullmatch(line.strip()))
