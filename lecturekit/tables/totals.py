"""Rows of totals under the data, known by their label or, in any language, by their arithmetic."""

import math
import re

from ..errors import DataError
from .cells import Row
from .columns import Column

_LABEL = re.compile(
    r"(?i)((grand |sub-?)?totals?|sum|mean|average|totale|totaal|totalt|summe|gesamt|somme|soma"
    r"|razem|celkem|yhteensä|toplam|итого|всего|合計|合计|总计|합계|mittelwert|moyenne|promedio):?"
)


def refuse_totals(body: list[Row], columns: list[Column]) -> None:
    """Refuse the first of the last few rows that summarises those above it."""
    for index in range(max(1, len(body) - 6), len(body)):
        row = body[index]
        label = next(filter(None, row.cells), "")
        named = _LABEL.fullmatch(label) and sum(label in other.cells for other in body) == 1
        numeric = [column for column in columns if row.line in column.numbers]
        if numeric and (named or _evidence(body[:index], body[index:], numeric, columns[0]) >= 6):
            raise DataError(
                f"line {row.line}, {label!r}, looks like a summary of the rows above. Pass "
                f"last={body[index - 1].line} to end before it, or last={body[-1].line} to keep it."
            )


def _evidence(above: list[Row], rest: list[Row], numeric: list[Column], labels: Column) -> int:
    """Return points for a row's being a total. Small numbers such as 1, 2, 3 add up by chance."""
    row = rest[0]
    matches = [max(_match(column, mark, row.line) for mark in ".,") for column in numeric]
    points = max(matches) + (sum(map(bool, matches)) > 1) - 2 * (0 in matches)
    points += 3 * (row.after_blank and not any(other.after_blank for other in above[1:]))
    if row.line not in labels.numbers:  # a label counts for more, the less it is like those above
        label, others = labels.cells[row.line], [labels.cells[other.line] for other in above]
        unlike = not label or labels.numeric or len(label) > 1 + max(map(len, others))
        points += -3 if label and label in others else 3 if unlike else 1
    for other in rest[1:]:  # only other summaries follow a total
        points += 2 if _LABEL.fullmatch(labels.cells[other.line]) else -1
    return points if any(matches) else 0


def _match(column: Column, mark: str, line: int) -> int:
    """Return the digits in which a cell is the sum of those above, plus the number of terms."""
    terms = [x for i, x in column.values[mark].items() if i < line and x]
    value, digits = column.values[mark].get(line, math.nan), re.sub(r"\D", "", column.cells[line])
    total = float(f"{sum(terms):.{len(digits.lstrip('0'))}g}")
    if len(terms) < 2 or not column.numeric or not math.isclose(value, total):
        return 0
    # Terms of both signs may cancel, and then any number of them can add up by chance.
    return len(digits.strip("0")) + len(terms) * (abs(total) > max(map(abs, terms)))
