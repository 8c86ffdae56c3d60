"""Inside the sandboxes: how checks in one process use a student's values in another.

Plain data are copied, as JSON. Anything else stays where it is, and the other side gets a
`Remote`, through which it can ask for calls. Nothing that arrives is ever run or unpickled.
"""

import base64
import builtins
import json
import operator
from collections import namedtuple
from collections.abc import Callable, Iterator
from fractions import Fraction
from types import CoroutineType, FrameType, GeneratorType, ModuleType
from typing import IO, Any

import numpy as np
import pandas as pd

from .limits import RELAYED

# No comparison is here, so an object that claims to equal everything passes no check.
OPERATIONS: dict[str, Callable[..., Any]] = {
    "call": lambda function, arguments, keywords: function(*arguments, **keywords),
    "attribute": getattr,
    "item": operator.getitem,
    "array": lambda value: np.asarray(value, dtype=float),
    **{convert.__name__: convert for convert in (bool, float, len, list, repr)},
}
COLLECTIONS = {kind.__name__: kind for kind in (list, tuple, set, frozenset)}
# StopIteration would quietly end a check's loop, so it arrives as a RuntimeError.
ERRORS = {
    name: kind
    for name, kind in vars(builtins).items()
    if isinstance(kind, type) and issubclass(kind, Exception) and kind is not StopIteration
}
# Through these, public attributes lead to a check's variables.
OPEN_ENDED = (ModuleType, GeneratorType, CoroutineType, FrameType)


class Record(dict):
    """A copy of a dict whose keys may be read as attributes, as in SciPy's results."""

    def __getattr__(self, name: str) -> Any:
        return self[name] if name in self else super().__getattribute__(name)


class Remote:
    """A function or other object in the other process."""

    def __init__(self, peer: "Peer", number: int) -> None:
        self._peer, self._number = peer, number

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self._peer.ask("call", self, arguments, keywords)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):  # NumPy would take a reply to __array_interface__ as an address
            raise AttributeError(name)
        return self._peer.ask("attribute", self, name)

    def __getitem__(self, key: Any) -> Any:
        return self._peer.ask("item", self, key)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._peer.ask("list", self))

    def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
        return self._peer.ask("array", self)

    def __bool__(self) -> bool:
        return self._peer.ask("bool", self)

    def __float__(self) -> float:
        return self._peer.ask("float", self)

    def __len__(self) -> int:
        return self._peer.ask("len", self)

    def __repr__(self) -> str:
        return self._peer.ask("repr", self)


class Peer:
    """One end of the exchange. Only the student's end has `variables` to give out."""

    def __init__(self, lines: IO[bytes], send: Callable[[bytes], None]) -> None:
        self.lines, self.send = lines, send
        self.variables: dict[str, Any] | None = None
        self.objects: list[Any] = []
        self.generators: dict[str, Any] = {}

    def ask(self, *request: Any) -> Any:
        """Return the other side's reply, meanwhile answering any calls that it makes."""
        self._say("request", self.encode(request))
        while True:
            kind, content = json.loads(self.lines.readline().removeprefix(RELAYED))
            if kind == "value":
                return self.decode(content)
            if kind == "request":
                self.answer(content)
                continue
            raise ERRORS.get(content[0], RuntimeError)(str(content[1]))

    def answer(self, request: Any) -> None:
        """Carry out one request, and send its value or its error."""
        try:
            reply = "value", self.encode(self._carry_out(*self.decode(request)))
        except BaseException as error:
            family = next(kind for kind in type(error).__mro__ if kind.__module__ == "builtins")
            reply = "error", [family.__name__, str(error)[:1000]]
        self._say(*reply)

    def _say(self, kind: str, content: Any) -> None:
        self.send(RELAYED + json.dumps([kind, content]).encode() + b"\n")

    def _carry_out(self, operation: str, target: Any, *rest: Any) -> Any:
        if self.variables is not None and operation == "variable":
            return self.variables[target]
        if self.variables is None:
            private = operation == "attribute" and rest[0].startswith("_")
            if private or isinstance(target, OPEN_ENDED) or not self._was_given(target):
                raise AttributeError("this cannot be read from a check")
        return OPERATIONS[operation](target, *rest)

    def _was_given(self, value: Any) -> bool:
        return any(value is given for given in self.objects)

    def _number(self, value: Any) -> int:
        if not self._was_given(value):
            self.objects.append(value)
        return next(i for i, given in enumerate(self.objects) if given is value)

    def encode(self, value: Any) -> Any:
        """Return a value in JSON's terms. A list stands for a kind of value and its contents."""
        if isinstance(value, np.ndarray | np.generic):
            array = np.asarray(value)
            if array.dtype.hasobject:
                return ["objects", array.shape, self.encode(list(array.flat))]
            kind = "array" if isinstance(value, np.ndarray) else "scalar"
            return [kind, array.shape, array.dtype.str, base64.b64encode(array.tobytes()).decode()]
        if value is None or isinstance(value, bool | int | float | str):
            return value
        if isinstance(value, Remote):
            return ["yours", value._number]
        if isinstance(value, dict):
            return ["dict" if type(value) is dict else "record", self.encode(list(value.items()))]
        if isinstance(value, tuple) and hasattr(value, "_fields"):
            return ["named", value._fields, self.encode(tuple(value))]
        for name, collection in COLLECTIONS.items():
            if isinstance(value, collection):
                return [name, *map(self.encode, value)]
        if isinstance(value, complex | Fraction):
            return ["complex" if isinstance(value, complex) else "fraction", str(value)]
        if isinstance(value, pd.Index):
            return ["index", self.encode((value.to_numpy(), list(value.names)))]
        if isinstance(value, pd.Series):
            return ["series", self.encode((value.to_numpy(), value.index, value.name))]
        if isinstance(value, pd.DataFrame):
            columns = [column.to_numpy() for _, column in value.items()]
            return ["table", self.encode((columns, value.index, value.columns))]
        if isinstance(value, np.random.Generator):
            return ["generator", self._number(value), self.encode(value.bit_generator.state)]
        return ["mine", self._number(value)]

    def decode(self, code: Any) -> Any:
        """Return the value that `encode` described, whoever wrote the description."""
        match code:
            case None | bool() | int() | float() | str():
                return code
            case [kind, *items] if kind in COLLECTIONS:
                return COLLECTIONS[kind](map(self.decode, items))
            case ["array" | "scalar" as kind, shape, str(dtype), content]:
                array = np.frombuffer(base64.b64decode(content), dtype).reshape(shape).copy()
                return array if kind == "array" else array[()]
            case ["objects", shape, items]:
                return np.fromiter(self.decode(items), object).reshape(shape)
            case ["dict" | "record" as kind, items]:
                return (dict if kind == "dict" else Record)(self.decode(items))
            case ["named", fields, items]:
                return namedtuple("Named", fields, rename=True)(*self.decode(items))
            case ["complex" | "fraction" as kind, str(text)]:
                return complex(text) if kind == "complex" else Fraction(text)
            case ["index", content]:
                labels, names = self.decode(content)
                return pd.Index(list(labels)).set_names(names)
            case ["series", content]:
                values, index, name = self.decode(content)
                return pd.Series(values, index, name=name)
            case ["table", content]:
                columns, index, names = self.decode(content)
                return pd.DataFrame(dict(enumerate(columns)), index).set_axis(names, axis=1)
            case ["generator", _, content]:
                # One generator passed twice goes on from where the first call left it.
                state = self.decode(content)
                kinds = {kind.__name__: kind for kind in np.random.BitGenerator.__subclasses__()}
                bits = kinds[state["bit_generator"]]()
                bits.state = state
                return self.generators.setdefault(json.dumps(code), np.random.Generator(bits))
            case ["yours", int(number)]:
                return self.objects[number]
            case ["mine", int(number)]:
                return Remote(self, number)
        raise ValueError("this value cannot be passed to a check")
