"""The names that a cell defines and needs, found without running it."""

import ast
import builtins
import re
import symtable
import warnings
from collections.abc import Iterator
from functools import lru_cache
from threading import Lock
from typing import NamedTuple

MAGIC = re.compile(r"^([ \t]*)(%time +|[%!].*)", re.MULTILINE)
_warnings_lock = Lock()  # catch_warnings changes state that threads share


class Names(NamedTuple):
    """The global names that code defines, leaves to other cells, and assigns into."""

    defines: frozenset[str]
    needs: frozenset[str]
    changes: frozenset[str]


def _parse(source: str) -> tuple[ast.Module, symtable.SymbolTable]:
    """Parse a cell, without IPython's magic lines if need be. Broken code is as good as none."""
    plain = MAGIC.sub(lambda line: line[1] + ("" if line[2].startswith("%time ") else "0"), source)
    with _warnings_lock, warnings.catch_warnings(action="ignore"):
        for text in (source, plain):
            try:
                return ast.parse(text), symtable.symtable(text, "<cell>", "exec")
            except (SyntaxError, ValueError, RecursionError, MemoryError):
                continue
    return _parse("")


def _globals_read(table: symtable.SymbolTable) -> Iterator[str]:
    yield from (s.get_name() for s in table.get_symbols() if s.is_global() and s.is_referenced())
    for child in table.get_children():
        yield from _globals_read(child)


@lru_cache(maxsize=2048)
def names(source: str) -> Names:
    """Return the names of a cell.

    >>> names("def half(x): return np.abs(x) / 2")
    Names(defines=frozenset({'half'}), needs=frozenset({'np'}), changes=frozenset())
    """
    tree, table = _parse(source)
    defines = {s.get_name() for s in table.get_symbols() if s.is_assigned() or s.is_imported()}
    needs = frozenset(_globals_read(table)) - defines - set(dir(builtins))
    stores = (n for n in ast.walk(tree) if isinstance(getattr(n, "ctx", None), ast.Store))
    changes = needs & {re.split(r"\W", ast.unparse(store))[0] for store in stores}
    return Names(frozenset(defines), needs, changes)


@lru_cache(maxsize=2048)
def imports(source: str) -> str:
    """Return the import statements of a cell."""
    found = (s for s in _parse(source)[0].body if isinstance(s, ast.Import | ast.ImportFrom))
    return "\n".join(map(ast.unparse, found))


def additions(edited: str, original: str) -> str:
    """Return the statements of an edited cell that define new names, and change no old one.

    >>> additions("import math\\nx = [9]\\nx.append(1)", "x = [1, 2]")
    'import math'
    """
    old = names(original).defines
    statements = (ast.unparse(statement) for statement in _parse(edited)[0].body)
    return "\n".join(text for text in statements if (new := names(text).defines) and not new & old)
