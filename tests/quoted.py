"""Replay a named setting, and compare its read-out with the text that explains it."""

import re

from drawing import pressed


def assert_quoted(run, name, setting, key, number):
    """Assert that a number is both in the setting's read-out and in the cell under its explorer."""
    explorer = run.namespace[name]
    (index,) = (index for index, made in run.made.items() if explorer in made)
    whole = rf"(?<![\d.]){re.escape(number)}(?!\d)"
    assert re.search(whole, pressed(explorer, setting).readout[key])
    assert re.search(whole, run.notebook.cells[index + 1].source)
