"""Whose is each file? Whoever sent it, and only then whoever's handout it is. Never a guess."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from ...handout import fold
from .intake import Upload
from .platforms import PREFIXES, Label, read_label
from .roster import by_alias, platform_number, platform_of


def _words(text: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", text.casefold())
    return re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))


def spellings(name: str) -> set[str]:
    """Return a name's letters, with the family name first or last, and with accents or none.

    >>> sorted(spellings("Zoë O'Neil"))[-3:]
    ['oneilzoe', 'zoeoneil', 'zooneil']
    """
    forms = (name.split(), name.encode("ascii", "ignore").decode().split())
    turns = (words[i:] + words[:i] for words in forms for i in range(len(words)))
    return {"".join(_words("".join(turn))) for turn in turns} - {""}


class Directory:
    """The class, by everything that a platform or a person may call a student."""

    def __init__(self, students: dict[str, Any], assignment: str) -> None:
        self.students, self.assignment = students, re.escape(fold(assignment))
        self.platform = platform_of(students.values())
        self.ids = by_alias(students)
        self.anyone = {*students, ""}  # the sender need not be in the class at all
        self.names: dict[str, set[str]] = defaultdict(set)
        for student, entry in students.items():
            for spelling in spellings(entry["name"]):
                self.names[spelling].add(student)

    def senders(self, label: Label) -> tuple[set[str], bool]:
        """Return who may hold the account that sent a file, and whether the roster proves it."""
        if label.platform == "blackboard":
            # Both the title and the username may hold underscores.
            endings = (label.name[found.end() :] for found in re.finditer("_", label.name))
            users = [self.ids[fold(user)] for user in endings if fold(user) in self.ids]
            if users or self.platform == "blackboard":
                return set(users[:1]), True
            return self.anyone, False
        entries = self.students.items()
        numbered = {s for s, e in entries if platform_number(e, label.platform) == label.number}
        if label.platform == self.platform == "canvas" and label.name:
            return numbered, True
        named = self.names["".join(_words(label.name))]
        # Moodle's numbers belong to one assignment, so they must agree with any name.
        if numbered and (numbered <= named or not named):
            return numbered, True
        return (self.anyone if label.name in ("", "Participant") else named), False

    def named(self, parts: tuple[str, ...]) -> set[str]:
        """Return who a person has named: by an id at the start, or by a full name."""
        for part in parts:
            stem = re.sub(r"( ?\(\d+\))*(\.(ipynb|zip|pdf|html|docx))*$", "", fold(part))
            rest = re.sub(rf"^{self.assignment}[ _-]+", "", stem)
            starts = [rest[: end.start()] for end in re.finditer(r"[ _-]|$", rest)]
            # A short id turns up by chance, as the 2 of "hw1_2" does, so it must stand alone.
            for text in [stem, *(start for start in reversed(starts) if len(start) > 2)]:
                if text in self.ids:
                    return {self.ids[text]}
            words = _words(stem)
            for length in range(min(len(words), 6), 1, -1):
                runs = ("".join(words[i : i + length]) for i in range(len(words) - length + 1))
                if found := set().union(*(self.names.get(run, ()) for run in runs)):
                    return found
        return set()


def sort_uploads(
    uploads: list[Upload], students: dict[str, Any], assignment: str, earlier: dict[str, str]
) -> tuple[dict[str, list[Upload]], list[tuple[Upload, str]]]:
    """Return each student's files, and the files that are held, each with the reason.

    `earlier` has the path of the file that each student has handed in before.
    """
    directory = Directory(students, assignment)
    # A folder round the whole class's work may be called anything.
    tops = {upload.path.parts[0] for upload in uploads}
    skip = len(tops) == 1 and len({upload.student for upload in uploads} - {""}) > 1
    # A student can name a file in another platform's style, so the commonest style is tried first.
    styles = [read_label(upload.path, directory.platform).platform for upload in uploads]
    style = max(PREFIXES, key=styles.count)
    accounts: dict[str, set[str]] = defaultdict(set)
    for student, path in earlier.items():
        accounts[student].add(read_label(PurePosixPath(path), style).sender)
    claims, held = [], []
    for upload in uploads:
        label = read_label(upload.path, style)
        stamp = directory.ids.get(fold(upload.student), upload.student)
        upload = replace(upload, label=label, student=stamp)
        if label.platform:
            possible, proven = directory.senders(label)
        else:
            possible, proven = directory.named(upload.path.parts[skip:]) or directory.anyone, True
        owners = possible if len(possible) == 1 else possible & {stamp} - {""}
        if label.is_receipt or (label.is_typed and not owners):
            continue
        for owner in owners:
            claims.append((upload, owner, proven))
            accounts[owner].add(label.sender)
        if not owners:
            held.append((upload, _why_held(upload, bool(possible))))
    piles = defaultdict(list)
    for upload, owner, proven in claims:
        if proven or len(accounts[owner] - {""}) == 1:
            piles[owner].append(upload)
        else:
            held.append((upload, f"comes from one of several accounts that could be {owner}'s"))
    return piles, held


def _why_held(upload: Upload, sender_may_be_known: bool) -> str:
    reasons = [
        "names no one student" if sender_may_be_known else "was sent by nobody on the roster"
    ]
    reasons += [f"is the handout of {upload.student}"] if upload.student else []
    return ", and ".join(reasons + [upload.problem] * bool(upload.problem))
