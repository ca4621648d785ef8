"""One file's definitions: numbers, vectors, matrices and loops."""

from collections.abc import Iterator, Mapping
from typing import TypeVar

import numpy as np

from .expressions import Evaluator
from .faults import GdmlError
from .frames import Floats
from .xml_file import Element

MAX_LOOP_TURNS = 10_000_000
Vector = tuple[float, float, float]
T = TypeVar("T")


class Scope:
    def __init__(self) -> None:
        self.evaluate = Evaluator()
        self.matrices: dict[str, Floats] = {}
        self._vectors: dict[str, dict[str, Vector]] = {"position": {}, "rotation": {}, "scale": {}}
        self._loops = 0
        self._turns = 1

    def number(self, element: Element, attribute: str, default: float = 0.0) -> float:
        text = element.get(attribute)
        return default if text is None else self._evaluated(element, text)

    def integer(self, element: Element, attribute: str, default: int = 0) -> int:
        value = self.number(element, attribute, default)
        if value != int(value):
            raise element.error(f"{attribute} is {value}, not a whole number")
        return int(value)

    def name(self, element: Element, attribute: str = "name") -> str:
        """Inside a loop, a name's brackets are evaluated."""
        text = element.required(attribute)
        try:
            return self.evaluate.indexed(text) if self._loops else text
        except GdmlError as error:
            raise element.error(error) from None

    def look_up(self, known: Mapping[str, T], element: Element, attribute: str = "ref") -> T:
        name = self.name(element, attribute)
        if name not in known:
            raise element.error(f"{name!r} is not defined before this line")
        return known[name]

    def position(self, element: Element, attribute: str) -> Vector:
        return self.look_up(self._vectors["position"], element, attribute)

    def vector(self, parent: Element, kind: str, prefix: str = "") -> Vector:
        """The position, rotation or scale that `parent` gives, in place or by reference."""
        for child in parent.children:
            if child.tag == prefix + kind:
                return self._components(child, kind)
            if child.tag == prefix + kind + "ref":
                return self.look_up(self._vectors[kind], child)
        return (1, 1, 1) if kind == "scale" else (0, 0, 0)

    def unrolled(self, parent: Element) -> Iterator[Element]:
        """The children, with those of each loop once for each of its turns."""
        for child in parent.children:
            if child.tag == "loop":
                yield from self._loop(child)
            else:
                yield child

    def define(self, section: Element) -> None:
        for element in self.unrolled(section):
            name = self.name(element)
            if element.tag in self._vectors:
                self._vectors[element.tag][name] = self._components(element, element.tag)
            elif element.tag == "matrix":
                self._define_matrix(element, name)
            elif element.tag == "expression":
                self.evaluate.names[name] = self._evaluated(element, element.text or "")
            elif element.tag in ("constant", "variable", "quantity"):
                self.evaluate.names[name] = self.number(element, "value") * self.number(element, "unit", 1)
            else:
                raise element.error("is no definition")

    def _evaluated(self, element: Element, text: str) -> float:
        try:
            return self.evaluate(text)
        except GdmlError as error:
            raise element.error(error) from None

    def _components(self, element: Element, kind: str) -> Vector:
        unit = self.number(element, "unit", 1)
        x, y, z = (unit * self.number(element, axis, kind == "scale") for axis in "xyz")
        return x, y, z

    def _define_matrix(self, element: Element, name: str) -> None:
        values = [self._evaluated(element, word) for word in element.get("values", "").split()] or [0.0]
        columns = self.integer(element, "coldim", 1)
        if columns < 1 or len(values) % columns:
            raise element.error(f"its {len(values)} values do not fill {columns} columns")
        self.matrices[name] = np.reshape(values, (-1, columns))
        for i, value in enumerate(values):
            index = i if columns in (1, len(values)) else f"{i // columns}_{i % columns}"
            self.evaluate.names[f"{name}_{index}"] = value

    def _loop(self, loop: Element) -> Iterator[Element]:
        variable = loop.required("for")
        first = self.integer(loop, "from" if "from" in loop.attrib else "for")
        step = self.integer(loop, "step", 1)
        if step < 1:
            raise loop.error(f"its step is {step}; Geant4's loops only count up")
        outer_turns, last = self._turns, self.integer(loop, "to")
        self._turns *= max((last - first) // step + 1, 0)
        if self._turns > MAX_LOOP_TURNS:
            raise loop.error(f"it has {self._turns} turns in all; the limit is {MAX_LOOP_TURNS}")
        self._loops += 1
        for value in range(first, last + 1, step):
            self.evaluate.names[variable] = value
            yield from self.unrolled(loop)
        self._loops -= 1
        self._turns = outer_turns
