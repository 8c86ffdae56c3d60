"""Write the totals of the homework sets in the form that the roster's platform imports."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from .homework import require_nbgrader


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.add_argument("homework", nargs="*", help="the sets to export (default: all graded)")
    parser.add_argument("--course", type=Path, required=True, metavar="DIR", help="course folder")
    parser.add_argument("--to", type=Path, required=True, metavar="FILE", help="a CSV or xlsx file")
    parser.add_argument("--partial", action="store_true", help="leave unfinished totals empty")


def run(options: Namespace) -> None:
    """Export the totals."""
    require_nbgrader()
    from .homework.totals import export

    print(export(options.course, options.to, options.homework, options.partial))
