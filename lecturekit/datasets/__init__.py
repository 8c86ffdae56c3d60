"""The data sets of the lessons, each with its credit."""

import tomllib
from difflib import get_close_matches
from pathlib import Path

import pandas as pd

from ..display import Table
from ..errors import ParameterError

__all__ = ["describe", "load", "names"]

_FILES = Path(__file__).with_name("files")


def names() -> list[str]:
    """Return the names of the bundled data sets."""
    return list(_read_credits())


def load(name: str) -> pd.DataFrame:
    """Return a bundled data set, such as "salk", as a fresh copy that is yours to change."""
    if name not in names():
        near = get_close_matches(str(name).lower(), names(), n=1)
        guess = f" Did you mean {near[0]!r}?" if near else ""
        raise ParameterError(
            f"There is no data set named {name!r}.{guess} The choices are {', '.join(names())}. "
            "To read a file of your own, use lk.read_table(path)."
        )
    return pd.read_csv(_FILES / f"{name}.csv", encoding="utf-8")


def describe(name: str) -> Table:
    """Return what a data set holds, with its units, its credit and any quirks."""
    rows = len(load(name))
    entry = _read_credits()[name]
    notes = [f"Source: {entry['credit']}, by way of R's {entry['via']}."]
    if "quirks" in entry:
        notes.append(entry["quirks"])
    title = f"{name}: {entry['holds']} ({rows} rows)"
    return Table(title, ("column", "meaning"), tuple(entry["columns"].items()), tuple(notes))


def _read_credits() -> dict[str, dict]:
    return tomllib.loads((_FILES / "credits.toml").read_text(encoding="utf-8"))
