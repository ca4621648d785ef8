"""Meshes of the solids that are a stack of flat sections along z."""

import math

import numpy as np

from .faults import GdmlError
from .frames import Floats
from .mesh import Mesh, cross, loft
from .model import Primitive

KINDS = {
    "box",
    "trd",
    "para",
    "trap",
    "arb8",
    "xtru",
    "twistedbox",
    "twistedtrd",
    "twistedtrap",
    "twistedtubs",
}


def _stack(sections: Floats, heights: Floats) -> Mesh:
    rings = np.empty((*sections.shape[:2], 3))
    rings[..., :2], rings[..., 2] = sections, heights[:, None]
    return loft(rings, (sections[0], sections[-1]))


def _blend(ends: Floats, pieces: int) -> Floats:
    """Sections from one quadrangle to another, with `pieces` along each side and between the two."""
    shares = np.linspace(0, 1, pieces + 1)
    sides = ends[:, :, None] + shares[:-1, None] * (np.roll(ends, -1, axis=1) - ends)[:, :, None]
    low, high = sides.reshape(2, -1, 2)
    sections: Floats = np.concatenate([low + shares[:-1, None, None] * (high - low), high[None]])
    return sections


def _pieces(segments: int) -> int:
    return 2 * max(segments // 8, 1)


def _trapezoid(solid: Primitive, segments: int) -> Mesh:
    """Every kind from a box to a twisted trap is a case of the last."""

    def size(*names: str) -> float:
        return next((solid[name] for name in names if solid.has(name)), 0.0)

    if solid.has("x3"):
        widths = [(size("x1"), size("x2")), (size("x3"), size("x4"))]
    else:
        widths = [(size(name, "x"),) * 2 for name in ("x1", "x2")]
    ends = np.zeros((2, 4, 2))
    for end, (front, back), digit in zip(ends, widths, "12", strict=True):
        end[:, 1] = size("y" + digit, "y") / 2 * np.array([-1, -1, 1, 1])
        end[:, 0] = np.array([-front, front, back, -back]) / 2 + end[:, 1] * math.tan(
            size("alpha" + digit, "alpha", "Alph")
        )
    twist = size("PhiTwist")
    sections = _blend(ends, _pieces(segments) if twist else 1)
    shares = np.linspace(-0.5, 0.5, len(sections))
    lean = size("z") * math.tan(size("theta", "Theta")) * np.exp(1j * size("phi", "Phi"))
    points = (sections[..., 0] + 1j * sections[..., 1]) * np.exp(1j * twist * shares)[
        :, None
    ] + lean * shares[:, None]
    return _stack(np.stack([points.real, points.imag], axis=2), size("z") * shares)


def _eight_corners(solid: Primitive, segments: int) -> Mesh:
    ends = np.reshape([solid[f"v{i}{axis}"] for i in range(1, 9) for axis in "xy"], (2, 4, 2))
    low, high = np.roll(ends, -1, axis=1) - ends
    twisted = (np.abs(cross(low, high)) > 1e-9 * np.hypot(*low.T) * np.hypot(*high.T)).any()
    sections = _blend(ends, _pieces(segments) if twisted else 1)
    return _stack(sections, np.linspace(-solid["dz"], solid["dz"], len(sections)))


def _extruded(solid: Primitive) -> Mesh:
    outline = np.array([row for row in solid.rows if len(row) == 2])
    planes = np.array([row for row in solid.rows if len(row) == 4])
    if len(outline) < 3 or len(planes) < 2:
        raise GdmlError("it needs 3 vertices and 2 sections")
    return _stack(planes[:, 3, None, None] * outline + planes[:, None, 1:3], planes[:, 0])


def _twisted_tube(solid: Primitive, segments: int) -> Mesh:
    half_twist = solid["twistedangle"] / 2
    if solid["zlen"]:
        low, high = -solid["zlen"] / 2, solid["zlen"] / 2
        inner, outer = (solid[name] * math.cos(half_twist) for name in ("endinnerrad", "endouterrad"))
    else:
        low, high, inner, outer = (
            solid[name] for name in ("negativeEndz", "positiveEndz", "midinnerrad", "midouterrad")
        )
    span = solid["totphi"] / solid["nseg"] if solid["nseg"] else solid["phi"]
    arc = np.exp(1j * span * np.linspace(-0.5, 0.5, segments + 1))
    radii = np.linspace(outer, inner, _pieces(segments) + 1)[1:-1]
    waist = np.concatenate([outer * arc, radii * arc[-1], inner * arc[::-1], radii[::-1] * arc[0]])
    heights = np.linspace(low, high, _pieces(segments) + 1)
    points = waist * (1 + 1j * math.tan(half_twist) * heights[:, None] / max(abs(low), abs(high)))
    return _stack(np.stack([points.real, points.imag], axis=2), heights)


def mesh_stacked(solid: Primitive, segments: int) -> Mesh:
    if solid.kind == "xtru":
        return _extruded(solid)
    return {"arb8": _eight_corners, "twistedtubs": _twisted_tube}.get(solid.kind, _trapezoid)(solid, segments)
