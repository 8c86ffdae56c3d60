"""Read a typed number. The front end, which has no Python on the web site, gets these rules."""

import math
import re
import warnings
from typing import Any

GRAMMAR: dict[str, Any] = {
    "ambiguous": r"(?<![\d,])[1-9]\d{0,2},\d{3}(?!\d)",
    "rewrites": [
        *[(",", "."), ("[−–]", "-"), ("[×·]", "*"), (r"\^", "**"), (r"\s*%", "e-2")],
        *[(r"(np|math)\.", ""), ("ln", "log"), ("π", "pi"), ("∞|infinity", "inf")],
    ],
    "token": r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?|\*\*|[-+*/()]|sqrt|exp|log|pi|inf",
    "longest": 200,
}


def read_number(text: str) -> float:
    """Return the number meant by "0,25", "1/4", "25%" or "sqrt(0.5**4)", or else NaN."""
    text = text.lower()
    for pattern, replacement in GRAMMAR["rewrites"]:
        text = re.sub(pattern, replacement, text)
    tokens = re.findall(GRAMMAR["token"], text)
    if "".join(tokens) != "".join(text.split()) or len(text) > GRAMMAR["longest"]:
        return math.nan
    # Only those tokens are evaluated, and as floats, so that a huge power fails at once.
    source = " ".join(
        repr(float(token)) if token[0] in ".0123456789" else token for token in tokens
    )
    try:
        with warnings.catch_warnings(action="ignore"):
            return float(eval(source, dict(vars(math))))
    except (SyntaxError, TypeError, ValueError, ArithmeticError):
        return math.nan
