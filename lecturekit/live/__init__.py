"""Explorers and exercises: the live parts of a lesson. They know no statistics."""

from . import exercise as exercise
