"""Copy the lessons to a folder of your own and open JupyterLab there."""

import argparse
import json
import os
import posixpath
import re
from collections import defaultdict
from hashlib import sha256
from pathlib import Path

from ..errors import ParameterError
from ..files import write
from .material import docs_folder, notebooks_folder

# Holds a digest of each file as it was copied, which tells a student's changes from the course's.
RECORD = ".lecturekit-lessons.json"
# A Markdown link to a file: its text, its path, and any anchor.
LINK = re.compile(r"(!?\[[^\[\]]*\])\(([\w./-]+\.\w+)(#[^)\s]*)?\)")
TEXT = (".ipynb", ".md")
ADVICE = {
    "outdated": "A newer version is available of these, but you have worked in them:",
    "unknown": "These were here already, and differ from the course's files of the same name:",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add this command's arguments."""
    parser.add_argument("folder", type=Path, metavar="DIR", help="where your copy is kept")
    parser.add_argument("--no-launch", action="store_true", help="copy, but do not open JupyterLab")


def run(options: argparse.Namespace) -> None:
    """Copy what is new, say what was left alone, and open JupyterLab."""
    folder = options.folder.expanduser().resolve()
    if folder.exists() and not folder.is_dir():
        raise ParameterError(f"{folder} is a file. Name a folder to copy the lessons to.")
    if folder.is_relative_to(notebooks_folder()):
        raise ParameterError(f"{folder} holds the course's originals. Name a folder of your own.")
    _report(folder, _copy(_student_files(), folder))
    if not options.no_launch:
        # In this process, so that Ctrl-C reaches JupyterLab and it closes its kernels in order.
        from jupyterlab.labapp import LabApp

        LabApp.launch_instance([str(folder)])


def _student_files() -> dict[str, bytes]:
    """Return the lessons and whatever they link to, by their paths in a student's folder."""
    lessons = notebooks_folder()
    places = {
        path: prefix + path.relative_to(root).as_posix()
        for root, prefix in ((lessons, ""), (docs_folder(), "docs/"))
        for path in sorted(root.rglob("*"))
        if path.is_file()
        and not path.is_relative_to(lessons / "homework")
        and not any(part.startswith(".") for part in path.relative_to(root).parts)
    }
    waiting = [path for path in places if path.is_relative_to(lessons)]
    if not waiting:
        raise FileNotFoundError(f"There are no lessons in {lessons}. Install the course again.")
    files: dict[str, bytes] = {}
    for path in waiting:  # grows as links are found
        if places[path] not in files:
            files[places[path]], linked = _relinked(path, places)
            waiting.extend(linked)
    return files


def _relinked(path: Path, places: dict[Path, str]) -> tuple[bytes, list[Path]]:
    """Return a file with links that work in a student's folder, and the files that they reach."""
    if path.suffix not in TEXT:
        return path.read_bytes(), []
    linked = []

    def relink(link: re.Match[str]) -> str:
        label, address, anchor = link.groups("")
        target = Path(os.path.normpath(path.parent / address))
        if target in places:
            linked.append(target)
            here = posixpath.dirname(f"/{places[path]}")
            return f"{label}({posixpath.relpath(f'/{places[target]}', here)}{anchor})"
        # What students are not given, such as a homework master, is named but not linked.
        return label.lstrip("!")[1:-1] if address.startswith("../") else link[0]

    return LINK.sub(relink, path.read_text(encoding="utf-8")).encode("utf-8"), linked


def _copy(files: dict[str, bytes], folder: Path) -> dict[str, list[str]]:
    """Write the files that are absent or untouched, and return the names by what became of them."""
    try:
        copied = dict(json.loads((folder / RECORD).read_bytes())["sha256"])
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        copied = {}  # with no record, every file that differs counts as the student's
    outcomes = defaultdict(list)
    for name, content in files.items():
        path, latest = folder / name, sha256(content).hexdigest()
        present = sha256(path.read_bytes()).hexdigest() if path.is_file() else None
        if not os.path.lexists(path):
            outcome = "new"
        elif latest in (present, copied.get(name)):
            outcome = "current"
        elif name not in copied:
            outcome = "unknown"
        else:
            outcome = "updated" if present == copied[name] else "outdated"
        if outcome in ("new", "updated"):
            write(path, content)
        if outcome not in ADVICE:
            copied[name] = latest
        outcomes[outcome].append(name)
    write(folder / RECORD, json.dumps({"format": 1, "sha256": copied}, indent=1))
    return outcomes


def _report(folder: Path, outcomes: dict[str, list[str]]) -> None:
    count = sum(name.endswith(".ipynb") for name in outcomes["new"])
    print(f"The lessons are in {folder} ({count or 'none'} newly copied).")
    for name in outcomes["updated"]:
        print(f"Updated {name} to a newer version. You had not changed it.")
    for outcome, advice in ADVICE.items():
        if outcomes[outcome]:
            print(advice, *outcomes[outcome], sep="\n  ")
            print("Yours are kept. To get the course's too, rename yours and run this again.")
