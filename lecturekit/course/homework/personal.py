"""Personal data: a master's recipe, run for one student and written out as plain numbers."""

import ast
import hmac
import json
import re
from collections.abc import Iterable
from pprint import pformat

import numpy as np

from . import HomeworkError

REGION = re.compile(
    r"^#+ *BEGIN PERSONAL DATA:(?P<names>[^\n]+)\n"
    r"rng = np\.random\.RandomState\(\d+\)[^\n]*\n"
    r"(?P<recipe>.*?)^#+ *END PERSONAL DATA[^\n]*",
    re.MULTILINE | re.DOTALL,
)


def declared(source: str) -> list[str]:
    """Return the names that a cell's recipe hands to the student."""
    region = REGION.search(source)
    return region["names"].replace(",", " ").split() if region else []


def draw(source: str, secret: str, assignment: str, student: str) -> dict[str, str]:
    """Return the code of each declared value. Whatever else the recipe drew is forgotten."""
    region = REGION.search(source)
    if not region:
        return {}
    digest = hmac.digest(secret.encode(), json.dumps([assignment, student]).encode(), "sha256")
    # NumPy promises never to change RandomState's stream. It makes no such promise of Generator.
    scope = {"np": np, "rng": np.random.RandomState(np.frombuffer(digest, dtype="<u4"))}
    try:
        exec(region["recipe"], scope)
        return {name: literal(scope[name]) for name in declared(source)}
    except Exception as error:
        raise HomeworkError(f"The personal data of {assignment} failed: {error!r}") from error


def literal(value: object) -> str:
    """Return code that rebuilds a number, a string or an array exactly.

    >>> literal(np.array([1.5, 2.0])), literal(np.int64(3))
    ('np.array([1.5, 2.0])', '3')
    """
    array = np.asarray(value)
    text = pformat(array.tolist(), width=90, compact=True)
    try:
        ast.literal_eval(text)
    except (ValueError, SyntaxError):
        raise ValueError("values must be finite numbers, strings or arrays of them") from None
    if "\n" in text:
        text = "\n    " + text.replace("\n", "\n    ") + "\n"
    return f"np.array({text})" if array.ndim else f"({text})" if "\n" in text else text


def fill(source: str, data: dict[str, str]) -> str:
    """Return a cell with one student's values in place of the recipe."""
    lines = [f"{name} = {code}" for name, code in data.items()]
    if "import numpy as np" not in REGION.sub("", source):
        lines.insert(0, "import numpy as np")
    return REGION.sub(lambda _: "\n".join(lines), source)


def values(data: dict[str, str]) -> dict[str, object]:
    """Return the numbers, strings and lists that `literal` wrote."""
    return {name: ast.literal_eval(code.removeprefix("np.array")) for name, code in data.items()}


def looked_up(names: Iterable[str]) -> dict[str, str]:
    """Return the code that stands for each value in the handout for the whole class."""
    return {name: f'MY_DATA["{name}"]' for name in names}
