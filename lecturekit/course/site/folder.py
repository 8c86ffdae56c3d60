"""Put a finished site in its folder, replacing only the files that an earlier build made."""

import json
import os
import shutil
from hashlib import sha256
from pathlib import Path

from ...errors import ParameterError
from ...files import write

# Lists a digest and a name for each file that a build wrote.
RECORD = ".lecturekit-site.json"


def check(out: Path, course: Path) -> None:
    """Refuse, before the long work of a build, a folder that clearly cannot take the site."""
    if out.exists() and not out.is_dir():
        raise ParameterError(f"{out} is a file. Name a folder for the site.")
    if out == course or any(out.is_relative_to(course / name) for name in ("notebooks", "docs")):
        raise ParameterError(f"{out} holds the course itself. Name another folder for the site.")
    pages = {"index.html", *(name for name, _ in _recorded(out) if name.endswith(".html"))}
    ours = _ours(out)
    _refuse(out, [name for name in pages if name not in ours and os.path.lexists(out / name)])


def publish(site: Path, out: Path) -> None:
    """Move the site into ``out``. If someone's file is in the way, change nothing."""
    ours = _ours(out)
    files = (path for path in sorted(site.rglob("*")) if path.is_file())
    new = {path.relative_to(site).as_posix(): _digest(path) for path in files}
    theirs = [name for name in new if name not in ours and os.path.lexists(out / name)]
    folders = {parent for name in new for parent in Path(name).parents}
    blocked = [str(f) for f in folders if os.path.lexists(out / f) and not (out / f).is_dir()]
    _refuse(out, [name for name in theirs if _digest(out / name) != new[name]] + blocked)
    for name in theirs:  # equal to ours, and still not ours to replace or remove later
        del new[name]

    out.mkdir(parents=True, exist_ok=True)
    _record(out, {*ours.items(), *new.items()})  # true at every moment, should we be interrupted
    for name, digest in new.items():
        if ours.get(name) != digest:
            (out / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.move(site / name, out / name)
    for name in ours.keys() - new.keys():
        (out / name).unlink()
        if not any((out / name).parent.iterdir()):
            (out / name).parent.rmdir()
    _record(out, set(new.items()))


def _ours(out: Path) -> dict[str, str]:
    """Return the digests of the files in the folder that are still as a build wrote them."""
    return {
        name: digest
        for name, digest in _recorded(out)
        if (out / name).resolve().is_relative_to(out) and _digest(out / name) == digest
    }


def _recorded(out: Path) -> list[tuple[str, str]]:
    if not (out / RECORD).exists():
        return []
    try:
        return [(str(n), str(d)) for n, d in json.loads((out / RECORD).read_bytes())["sha256"]]
    except (ValueError, KeyError, TypeError):
        raise ParameterError(f"{out / RECORD} is damaged. Name an empty folder.") from None


def _record(out: Path, pairs: set[tuple[str, str]]) -> None:
    write(out / RECORD, json.dumps({"format": 1, "sha256": sorted(pairs)}))


def _digest(path: Path) -> str:
    plain = path.is_file() and not path.is_symlink()
    return sha256(path.read_bytes()).hexdigest()[:32] if plain else ""


def _refuse(out: Path, names: list[str]) -> None:
    if names:
        listed = ", ".join(sorted(names)[:5]) + (", ..." if len(names) > 5 else "")
        raise ParameterError(
            f"The site would overwrite {listed} in {out}, which this command did not write or "
            "which you have since changed. Nothing was touched. Move them, or name another folder."
        )
