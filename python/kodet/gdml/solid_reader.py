"""Reads the elements of <solids>."""

import numpy as np

from .frames import Floats, frame
from .model import Combination, Primitive, Solid, Tessellated
from .scope import Scope
from .xml_file import Element

_PHI = "startphi deltaphi"

# For each kind: its lengths, its angles and its plain numbers.
_ATTRIBUTES = {
    "box": ("x y z", "", ""),
    "trd": ("x1 x2 y1 y2 z", "", ""),
    "para": ("x y z", "alpha theta phi", ""),
    "trap": ("z y1 x1 x2 y2 x3 x4", "theta phi alpha1 alpha2", ""),
    "arb8": ("dz " + " ".join(f"v{i}x v{i}y" for i in range(1, 9)), "", ""),
    "xtru": ("", "", ""),
    "twistedbox": ("x y z", "PhiTwist", ""),
    "twistedtrd": ("x1 x2 y1 y2 z", "PhiTwist", ""),
    "twistedtrap": ("z y1 x1 x2 y2 x3 x4", "PhiTwist Theta Phi Alph", ""),
    "twistedtubs": (
        "endinnerrad endouterrad zlen midinnerrad midouterrad negativeEndz positiveEndz",
        "twistedangle phi totphi",
        "nseg",
    ),
    "tube": ("rmin rmax z", _PHI, ""),
    "cutTube": ("rmin rmax z", _PHI, "lowX lowY lowZ highX highY highZ"),
    "cone": ("rmin1 rmax1 rmin2 rmax2 z", _PHI, ""),
    "sphere": ("rmin rmax", _PHI + " starttheta deltatheta", ""),
    "orb": ("r", "", ""),
    "torus": ("rmin rmax rtor", _PHI, ""),
    "polycone": ("", _PHI, ""),
    "genericPolycone": ("", _PHI, ""),
    "polyhedra": ("", _PHI, "numsides"),
    "genericPolyhedra": ("", _PHI, "numsides"),
    "eltube": ("dx dy dz", "", ""),
    "ellipsoid": ("ax by cz zcut1 zcut2", "", ""),
    "elcone": ("zmax zcut", "", "dx dy"),
    "paraboloid": ("rlo rhi dz", "", ""),
    "hype": ("rmin rmax z", "inst outst", ""),
}
_ROWS = {
    "zplane": "rmin rmax z",
    "rzpoint": "r z",
    "twoDimVertex": "x y",
    "section": "zPosition xOffset yOffset",
}

# What a parameterised volume's dimensions call these attributes.
_ALIASES = {
    "InR": "rmin",
    "OutR": "rmax",
    "hz": "z",
    "StartPhi": "startphi",
    "DeltaPhi": "deltaphi",
    "startPhi": "startphi",
    "openPhi": "deltaphi",
    "numSide": "numsides",
}


def read_primitive(scope: Scope, element: Element, kind: str) -> Primitive:
    """A kind that is not known has no sizes, and is refused only if it is placed."""
    if kind not in _ATTRIBUTES:
        return Primitive(kind, ())
    spelled = {_ALIASES.get(name, name): name for name in element.attrib}
    length = scope.number(element, "lunit", 1)
    units = length, scope.number(element, "aunit", 1), 1.0
    sizes = [
        (name, unit * scope.number(element, spelled.get(name, name)))
        for names, unit in zip(_ATTRIBUTES[kind], units, strict=True)
        for name in names.split()
    ]
    rows = []
    for child in scope.unrolled(element):
        if child.tag not in _ROWS:
            raise child.error(f"does not belong in <{element.tag}>")
        row = [length * scope.number(child, name) for name in _ROWS[child.tag].split()]
        rows.append((*row, scope.number(child, "scalingFactor", 1)) if child.tag == "section" else tuple(row))
    return Primitive(kind, tuple(sizes), tuple(rows))


def _corners(scope: Scope, element: Element, count: int) -> Floats:
    corners = np.array([scope.position(element, f"vertex{i + 1}") for i in range(count)], float)
    if element.get("type") == "RELATIVE":
        corners[1:] += corners[0]
    corners *= scope.number(element, "lunit", 1)
    return corners


def _read_tessellated(scope: Scope, element: Element) -> Tessellated:
    triangles: list[Floats] = []
    for facet in scope.unrolled(element):
        if facet.tag == "quadrangular":
            triangles.extend(_corners(scope, facet, 4)[[[0, 1, 2], [0, 2, 3]]])
        else:
            triangles.append(_corners(scope, facet, 3))
    return Tessellated(np.reshape(triangles, (-1, 3, 3)))


def read_solid(scope: Scope, element: Element, known: dict[str, Solid]) -> Solid:
    # Unlike a placement's, the rotations here turn the solid rather than its frame.
    def operand(parent: Element, tag: str, prefix: str = "") -> tuple[Solid, Floats]:
        moved = frame(scope.vector(parent, "position", prefix), scope.vector(parent, "rotation", prefix))
        return scope.look_up(known, parent.child(tag)), moved

    def triple(prefix: str, unit: float, default: float = 0) -> list[float]:
        return [unit * scope.number(element, prefix + axis, default) for axis in "xyz"]

    match element.tag:
        case "union" | "subtraction" | "intersection":
            return Combination(element.tag, [operand(element, "first", "first"), operand(element, "second")])
        case "multiUnion":
            return Combination("union", [operand(node, "solid") for node in scope.unrolled(element)])
        case "scaledSolid":
            scaled = frame(scale=scope.vector(element, "scale"))
            return Combination("union", [(scope.look_up(known, element.child("solidref")), scaled)])
        case "reflectedSolid":
            length, angle = scope.number(element, "lunit", 1), scope.number(element, "aunit", 1)
            mirrored = frame(triple("d", length), triple("r", angle), triple("s", 1, 1))
            return Combination("union", [(scope.look_up(known, element, "solid"), mirrored)])
        case "tessellated":
            return _read_tessellated(scope, element)
        case "tet":
            return Tessellated(_corners(scope, element, 4)[[[0, 2, 1], [0, 1, 3], [1, 2, 3], [2, 0, 3]]])
    return read_primitive(scope, element, element.tag)
