"""Evaluates GDML's arithmetic. Nothing in a file is ever run as Python."""

import ast
import math
import operator
import re
from collections.abc import Callable
from functools import lru_cache

from .faults import GdmlError
from .units import NAMES

_FUNCTIONS: dict[str, Callable[..., float]] = {
    name: getattr(math, name)
    for name in "sqrt pow sin cos tan asin acos atan atan2 sinh cosh tanh exp log log10".split()
}
_FUNCTIONS.update(abs=abs, min=min, max=max)
_OPERATORS: dict[type, Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
    ast.UAdd: operator.pos,
    ast.USub: operator.neg,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}
_WORD = re.compile(r"((?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?)|[A-Za-z_]\w*")


@lru_cache(maxsize=4096)
def _parsed(text: str) -> ast.expr:
    # Names get an underscore, since GDML's may be Python's keywords.
    words = _WORD.sub(lambda word: repr(float(word[0])) if word[1] else "_" + word[0], text)
    return ast.parse(" ".join(words.replace("^", "**").split()), mode="eval").body


class Evaluator:
    def __init__(self) -> None:
        self.names = dict(NAMES)

    def __call__(self, text: str) -> float:
        try:
            value = self.names[text] if text in self.names else float(text)
        except ValueError:
            value = self._expression(text)
        if not math.isfinite(value):
            raise GdmlError(f"{text!r} is not finite")
        return value

    def integer(self, text: str) -> int:
        value = self(text)
        if value != int(value):
            raise GdmlError(f"{text!r} is {value}, not a whole number")
        return int(value)

    def indexed(self, text: str) -> str:
        """Spells `name[i, j]` as Geant4 does: `name_0_0` for the first."""
        if "[" not in text:
            return text
        return re.sub(
            r"\[([^][]*)\]",
            lambda found: "".join(f"_{self.integer(i) - 1}" for i in found[1].split(",")),
            text,
        )

    def _expression(self, text: str) -> float:
        if not text.strip():
            return 0.0
        spelled = self.indexed(text)
        try:
            return self._value(_parsed(spelled))
        except SyntaxError:
            raise GdmlError(f"{text!r} is no arithmetic expression") from None
        except (ArithmeticError, ValueError, TypeError, RecursionError, MemoryError) as error:
            raise GdmlError(f"cannot evaluate {text!r}: {error}") from None

    def _value(self, node: ast.expr) -> float:
        match node:
            case ast.Constant(value=float() as number):
                return number
            case ast.Name(id=name):
                if name[1:] not in self.names:
                    raise GdmlError(f"{name[1:]!r} is not defined")
                return self.names[name[1:]]
            case ast.UnaryOp(op=sign, operand=operand) if type(sign) in _OPERATORS:
                return _OPERATORS[type(sign)](self._value(operand))
            case (
                ast.BinOp(left=left, op=op, right=right)
                | ast.Compare(left=left, ops=[op], comparators=[right])
            ) if type(op) in _OPERATORS:
                return float(_OPERATORS[type(op)](self._value(left), self._value(right)))
            case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]) if name[1:] in _FUNCTIONS:
                return _FUNCTIONS[name[1:]](*map(self._value, arguments))
        raise SyntaxError
