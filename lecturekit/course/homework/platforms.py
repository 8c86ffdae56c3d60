"""The names that Canvas, Moodle and Blackboard give to handed-in files, read by position."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath

# Each matches the start of a file's or a folder's name. What follows was chosen by the student.
PREFIXES = {
    "moodle": r"(?P<name>.*?)_(?P<number>\d+)_assignsubmission_(file|(?P<typed>onlinetext))(_|$)",
    "blackboard": r"(?P<name>.*?)_attempt_(?P<attempt>\d{4}(-\d\d){5})(_|(?P<receipt>\.txt$))",
    "canvas": r"((?P<early>LATE_)?anon_(?P<alias>[A-Za-z0-9]+)"
    r"|(?P<name>.*?)(?P<late>_LATE|_late)?_(?P<number>[1-9]\d*))"
    r"_((?P<attempt>[1-9]\d*)_|(?P<typed>(text|link)(-\d+)?\.html$))",
}


@dataclass(frozen=True)
class Label:
    """What a platform wrote in a file's path. For Blackboard, `name` is the title and username.

    `prefix` is the platform's own part of the name, under which it takes feedback back.
    """

    platform: str = ""
    name: str = ""
    number: str = ""
    attempt: int = 0
    late: bool = False
    is_typed: bool = False
    is_receipt: bool = False
    prefix: str = ""

    @property
    def sender(self) -> str:
        """What all files from one account have in common."""
        return self.number or self.name


def read_label(path: PurePosixPath, likeliest: str = "") -> Label:
    """Return the label in a path, which is empty if no platform wrote one.

    >>> label = read_label(PurePosixPath("leeann_LATE_48211_77_hw1_2_3_final.ipynb"))
    >>> label.platform, label.name, label.number, label.attempt, label.late
    ('canvas', 'leeann', '48211', 77, True)
    """
    for platform in sorted(PREFIXES, key=lambda platform: platform != likeliest):
        for part in path.parts:
            found = re.match(PREFIXES[platform], part)
            # Canvas makes no folders, and its pattern is loose enough to fit one's name.
            if found and (platform != "canvas" or part == path.name or part.endswith(".zip")):
                field = found.groupdict("").get
                return Label(
                    platform,
                    name=field("name", ""),
                    number=field("number") or field("alias", ""),
                    attempt=int(field("attempt", "").replace("-", "") or 0),
                    late=bool(field("late") or field("early")),
                    is_typed=bool(field("typed")),
                    is_receipt=bool(field("receipt")),
                    prefix=found[0] + "/" * (found[0] == part),
                )
    return Label()
