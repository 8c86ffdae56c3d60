"""Imports run one way, and use no private name of SciPy."""

import ast
import re
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import lecturekit

TOP = Path(lecturekit.__file__).parent
SOURCES = {
    ".".join(path.relative_to(TOP.parent).with_suffix("").parts): path.read_text(encoding="utf-8")
    for path in TOP.rglob("*.py")
    if "course" not in path.relative_to(TOP).parts
}


def imported(module, source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.ImportFrom) and node.level:
            base = resolve_name("." * node.level + (node.module or ""), module.rpartition(".")[0])
            for name in (alias.name for alias in node.names):
                options = f"{base}.{name}", f"{base}.{name}.__init__", base, f"{base}.__init__"
                yield next(option for option in options if option in SOURCES)


def test_there_is_no_import_cycle():
    graph = {module: set(imported(module, source)) for module, source in SOURCES.items()}
    order = list(TopologicalSorter(graph).static_order())
    assert order.index("lecturekit.numerics.solvers") < order.index("lecturekit.fitting")


def test_scipys_families_are_used_by_their_public_names():
    for module, source in SOURCES.items():
        assert not re.findall(r"(?:family|stats|scipy|special)\._[a-z]\w*", source), module
