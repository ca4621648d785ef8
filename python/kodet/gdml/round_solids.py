"""Meshes of the solids that turn a profile about z.

All put their corners on one grid of angles, and a cut between two of those lies on the chord. So round faces
that touch in Geant4 also touch as meshes, whichever parts of the circle they cover.
"""

import math
from dataclasses import dataclass

import numpy as np

from .faults import GdmlError
from .frames import Floats, frame
from .mesh import Mesh, cross, loft
from .model import Primitive

KINDS = {
    "tube",
    "cutTube",
    "cone",
    "sphere",
    "orb",
    "torus",
    "polycone",
    "genericPolycone",
    "polyhedra",
    "genericPolyhedra",
    "eltube",
    "ellipsoid",
    "elcone",
    "paraboloid",
    "hype",
}


@dataclass(frozen=True)
class Grid:
    segments: int
    phase: float = 0.0

    def arc(self, start: float, span: float) -> Floats:
        """Points of the polygon that stands for the unit circle. A full one ends as it began."""
        step = math.tau / self.segments
        if _is_full(span):
            return _on_circle(self.phase + step * (np.arange(self.segments + 1) % self.segments))
        first, last = (start - self.phase) / step, (start + span - self.phase) / step
        steps = np.array([first, *range(math.ceil(first + 1e-4), math.floor(last - 1e-4) + 1), last])
        radii = math.cos(step / 2) / np.cos((steps % 1 - 0.5) * step)
        points: Floats = radii[:, None] * _on_circle(self.phase + step * steps)
        return points


def _is_full(span: float) -> bool:
    return span > math.tau - 1e-6


def _on_circle(angles: Floats) -> Floats:
    points = np.stack([np.cos(angles), np.sin(angles)], axis=1)
    return np.where(np.abs(points) < 1e-12, 0.0, points)


def _between(inner: Floats | float, outer: Floats | float, z: Floats) -> Floats:
    """The profile that goes up the outer radii and down the inner."""
    if np.any(np.greater(inner, outer)):
        raise GdmlError("an inner radius is above the outer one")
    return np.concatenate([np.stack([outer + 0 * z, z], axis=1), np.stack([inner + 0 * z, z], axis=1)[::-1]])


def _meridian(segments: int, start: float = 0, span: float = math.pi) -> Floats:
    """Radius and z on the unit sphere, from the polar angle `start`."""
    span = min(span, math.pi - start)
    if start < 0 or span <= 0:
        raise GdmlError("its range of theta is empty")
    return Grid(segments).arc(start, math.pi - start if start + span > math.pi - 1e-6 else span)[:, ::-1]


def _ellipsoid_profile(solid: Primitive, segments: int) -> Floats:
    cuts = [solid["zcut1"], solid["zcut2"]]
    low, high = np.clip(np.divide(cuts, solid["cz"]), -1, 1) if any(cuts) else (-1, 1)
    radii, heights = _meridian(segments)[::-1].T
    z = np.array([low, *heights[(heights > low + 1e-9) & (heights < high - 1e-9)], high])
    return _between(0, np.interp(z, heights, radii), solid["cz"] * z)


def _profile(solid: Primitive, segments: int) -> Floats:
    """The corners of its section, as radius and z."""
    ends = np.array([-1.0, 1.0])
    shares = np.linspace(0, 1, segments // 4 + 1)
    match solid.kind:
        case "tube" | "cutTube":
            return _between(solid["rmin"], solid["rmax"], solid["z"] / 2 * ends)
        case "cone":
            inner, outer = (np.array([solid[name + "1"], solid[name + "2"]]) for name in ("rmin", "rmax"))
            return _between(inner, outer, solid["z"] / 2 * ends)
        case "polycone" | "polyhedra":
            inner, outer, z = np.reshape(solid.rows, (-1, 3)).T
            return _between(inner, outer, z)
        case "orb":
            return solid["r"] * _meridian(segments)
        case "sphere":
            meridian = _meridian(segments, solid["starttheta"], solid["deltatheta"])
            return np.concatenate([solid["rmax"] * meridian, solid["rmin"] * meridian[::-1]])
        case "torus":
            circle = solid["rmax"] * Grid(segments).arc(0, math.tau)
            circle[:, 0] += solid["rtor"]
            return circle
        case "eltube":
            return _between(0, 1, solid["dz"] * ends)
        case "ellipsoid":
            return _ellipsoid_profile(solid, segments)
        case "elcone":
            z = min(solid["zcut"], solid["zmax"]) * ends
            return _between(0, solid["zmax"] - z, z)
        case "paraboloid":
            low, high = solid["rlo"], solid["rhi"]
            radii = low + (high - low) * shares
            return _between(0, radii, solid["dz"] * (2 * (radii**2 - low**2) / (high**2 - low**2) - 1))
        case "hype":
            z = solid["z"] * (shares - 0.5)
            inner, outer = (
                np.hypot(solid[r], z * math.tan(solid[a])) for r, a in (("rmin", "inst"), ("rmax", "outst"))
            )
            return _between(inner, outer, z)
    return np.reshape(solid.rows, (-1, 2))


def _without_idle_corners(profile: Floats) -> Floats:
    """Drops, one by one, the corners that repeat, lie on a straight line or end a spike."""
    while len(profile) >= 3:
        before, after = profile - np.roll(profile, 1, axis=0), np.roll(profile, -1, axis=0) - profile
        idle = np.abs(cross(before, after)) <= 1e-12 * np.hypot(*before.T) * np.hypot(*after.T)
        if not idle.any():
            return profile
        profile = np.delete(profile, idle.argmax(), axis=0)
    raise GdmlError("it is empty")


def _turned(profile: Floats, directions: Floats, is_full: bool) -> Mesh:
    if profile[:, 0].min(initial=0) < 0:
        raise GdmlError("a radius is negative")
    profile = _without_idle_corners(profile)
    rings = np.empty((len(directions), len(profile), 3))
    rings[..., :2] = directions[:, None] * profile[:, :1]
    rings[..., 2] = profile[:, 1]
    return loft(rings, None if is_full else (profile, profile))


def _cut_ends(solid: Primitive, mesh: Mesh) -> Mesh:
    vertices = mesh.vertices.copy()
    for end, side in (("low", mesh.vertices[:, 2] < 0), ("high", mesh.vertices[:, 2] > 0)):
        if solid[end + "Z"] != 0:
            vertices[side, 2] -= vertices[side, :2] @ [solid[end + "X"], solid[end + "Y"]] / solid[end + "Z"]
    return Mesh(vertices, mesh.triangles)


def mesh_round(solid: Primitive, grid: Grid) -> Mesh:
    """A torus comes without its bore."""
    start, span = (solid["startphi"], solid["deltaphi"]) if solid.has("deltaphi") else (0, math.tau)
    if _is_full(span) or (span <= 0 and "poly" in solid.kind.lower()):
        span = math.tau
    if span <= 0:
        raise GdmlError("its range of phi is empty")
    directions = grid.arc(start, span)
    if solid.has("numsides"):
        sides = int(solid["numsides"])
        if not 0 < sides <= 100_000:
            raise GdmlError(f"it has {sides} sides")
        steps = np.arange(sides + 1) % sides if _is_full(span) else np.arange(sides + 1)
        # The planes of a polyhedra give the distance to its sides, not to its corners.
        directions = _on_circle(start + span / sides * steps) / (
            math.cos(span / sides / 2) if solid.kind == "polyhedra" else 1
        )
    mesh = _turned(_profile(solid, grid.segments), directions, _is_full(span))
    if solid.kind in ("eltube", "elcone", "ellipsoid"):
        x, y = ("ax", "by") if solid.kind == "ellipsoid" else ("dx", "dy")
        return mesh.moved(frame(scale=(solid[x], solid[y], 1)))
    return _cut_ends(solid, mesh) if solid.kind == "cutTube" else mesh
