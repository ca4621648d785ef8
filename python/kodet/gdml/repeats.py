"""The copies that replicas, divisions and parameterised volumes make."""

import math
from collections.abc import Iterator

from .frames import Floats, frame
from .model import Primitive, Solid
from .scope import MAX_LOOP_TURNS, Scope
from .solid_reader import read_primitive
from .xml_file import Element

Copy = tuple[Solid, Floats]


class UnsupportedRepeat(Exception):
    """Geant4 can make these copies, but kodet cannot."""


def _numbers(element: Element, count: int) -> range:
    if not 0 < count <= MAX_LOOP_TURNS:
        raise element.error(f"it makes {count} copies; it must make from 1 to {MAX_LOOP_TURNS}")
    return range(count)


def _along(axis: str, distance: float) -> Floats:
    return frame([distance * (axis == name) for name in "xyz"])


def replicas(scope: Scope, element: Element, solid: Solid) -> Iterator[Copy]:
    rule = element.child("replicate_along_axis")
    axes = [
        axis for axis in ("x", "y", "z", "rho", "phi") if scope.number(rule.child("direction"), axis) == 1
    ]
    if len(axes) != 1:
        raise rule.error("its direction must be one of x, y, z, rho and phi")
    given = {
        child.tag: scope.number(child, "value") * scope.number(child, "unit", 1) for child in rule.children
    }
    width, offset = given.get("width", 0), given.get("offset", 0)
    count = scope.integer(element, "number", 1)
    # Geant4 bounds a replica by its width, whatever its solid says.
    if axes == ["phi"] and isinstance(solid, Primitive) and solid.has("deltaphi"):
        solid = solid.resized(startphi=-width / 2, deltaphi=width)
    elif isinstance(solid, Primitive) and solid.kind in ("box", "tube") and solid.has(axes[0]):
        solid = solid.resized(**{axes[0]: width})
    for i in _numbers(element, count):
        if axes == ["phi"]:
            yield solid, frame(angles=(0, 0, offset + (i + 0.5) * width))
        elif axes != ["rho"]:
            yield solid, _along(axes[0], (i - (count - 1) / 2) * width)
        elif isinstance(solid, Primitive) and solid.kind == "tube":
            yield solid.resized(rmin=offset + i * width, rmax=offset + (i + 1) * width), frame()
        else:
            raise UnsupportedRepeat("replicas along rho of anything but a tube")


def _extent(mother: Solid, axis: str) -> tuple[Primitive, float]:
    if isinstance(mother, Primitive):
        match mother.kind, axis:
            case ("box" | "para", "x" | "y" | "z") | ("tube" | "cone" | "trd", "z"):
                return mother, mother[axis]
            case "trd", "x" | "y" if mother[axis + "1"] == mother[axis + "2"]:
                return mother, mother[axis + "1"]
            case "tube" | "cone" | "polycone" | "polyhedra", "phi":
                return mother, min(mother["deltaphi"], math.tau)
            case "tube", "rho":
                return mother, mother["rmax"] - mother["rmin"]
    kind = mother.kind if isinstance(mother, Primitive) else "Boolean or tessellated solid"
    raise UnsupportedRepeat(f"a division of this {kind} along {axis}")


def _slice(mother: Primitive, axis: str, extent: float, start: float, width: float) -> Copy:
    if axis == "phi":
        sides = {"numsides": 1} if mother.kind == "polyhedra" else {}
        return mother.resized(deltaphi=width, **sides), frame(angles=(0, 0, start))
    if axis == "rho":
        return mother.resized(rmin=mother["rmin"] + start, rmax=mother["rmin"] + start + width), frame()
    centre = start + (width - extent) / 2
    place = _along(axis, centre)
    sizes = {axis: width} if mother.has(axis) else {axis + "1": width, axis + "2": width}
    if mother.kind == "para" and axis == "y":
        place[0, 3] = centre * math.tan(mother["alpha"])
    if mother.kind == "para" and axis == "z":
        lean = centre * math.tan(mother["theta"])
        place[:2, 3] = lean * math.cos(mother["phi"]), lean * math.sin(mother["phi"])
    for name in ("x", "y", "rmin", "rmax"):
        if axis == "z" and mother.has(name + "1"):
            low, slope = mother[name + "1"], (mother[name + "2"] - mother[name + "1"]) / extent
            sizes |= {name + "1": low + slope * start, name + "2": low + slope * (start + width)}
    return mother.resized(**sizes), place


def divisions(scope: Scope, element: Element, whole: Solid) -> Iterator[Copy]:
    axis = element.required("axis").removeprefix("k").removesuffix("Axis").lower()
    mother, extent = _extent(whole, axis)
    unit = scope.number(element, "unit", 1)
    width, offset = unit * scope.number(element, "width"), unit * scope.number(element, "offset")
    count = scope.integer(element, "number")
    if mother.kind == "polyhedra":
        count, width, offset = int(mother["numsides"]), 0, 0
    if width == 0 and count > 0:
        width = (extent - offset) / count
    elif count == 0 and width > 0:
        count = int((extent - offset) / width)
    if offset + count * width > extent * (1 + 1e-6):
        raise element.error("its slices reach beyond the volume that they divide")
    for i in _numbers(element, count):
        yield _slice(mother, axis, extent, offset + i * width, width)


def parameterised(scope: Scope, element: Element, solid: Solid) -> Iterator[Copy]:
    for group in scope.unrolled(element):
        for copy in scope.unrolled(group):
            sized = [
                read_primitive(scope, child, child.tag.removesuffix("_dimensions"))
                for child in copy.children
                if child.tag.endswith("_dimensions")
            ]
            place = frame(scope.vector(copy, "position"), scope.vector(copy, "rotation"), inverse=True)
            yield sized[0] if sized else solid, place
