"""A model answer, rewritten to round its numbers as students do."""

import ast

ROUND = """
def _rounded(value, figures):
    if callable(value):
        return lambda *arguments: _rounded(value(*arguments), figures)
    array = np.asarray(value)
    if array.dtype.kind != "f":
        return value
    return np.reshape([float(f"{x:.{figures}g}") for x in array.flat], array.shape)[()]
"""


def at_the_end(source, names, figures):
    """Round the values asked for, or what the functions asked for return."""
    return "\n".join([ROUND, source, *(f"{n} = _rounded({n}, {figures})" for n in sorted(names))])


def as_it_goes(source, names, figures):
    """Round each of the named variables as soon as it is found, so that later steps reuse it."""
    lines = [ROUND]
    for statement in ast.parse(source).body:
        lines.append(ast.unparse(statement))
        targets = statement.targets if isinstance(statement, ast.Assign) else []
        found = [node.id for t in targets for node in ast.walk(t) if isinstance(node, ast.Name)]
        lines += [f"{name} = _rounded({name}, {figures})" for name in found if name in names]
    return "\n".join(lines)
