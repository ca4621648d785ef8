"""Closed triangle meshes, and how to make one from a stack of outlines."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .faults import GdmlError
from .frames import Floats, Integers


@dataclass(frozen=True, eq=False)
class Mesh:
    vertices: Floats
    triangles: Integers
    """Counter-clockwise from outside."""

    @cached_property
    def _area_vectors(self) -> Floats:
        a, b, c = self.vertices[self.triangles.T]
        return np.cross(b - a, c - a) / 2

    @cached_property
    def volume(self) -> float:
        corners = self.vertices[self.triangles[:, 0]]
        return float(np.sum((corners - corners[:1]) * self._area_vectors)) / 3

    @cached_property
    def area(self) -> float:
        return float(np.linalg.norm(self._area_vectors, axis=1).sum())

    @cached_property
    def reach(self) -> float:
        return float(np.abs(self.vertices).max(initial=0))

    def is_closed(self) -> bool:
        """By its area vectors, so that faces which meet without sharing corners pass."""
        return bool(np.linalg.norm(self._area_vectors.sum(axis=0)) <= 1e-6 * self.area)

    def moved(self, frame: Floats) -> "Mesh":
        mirrors = np.linalg.det(frame) < 0
        return Mesh(
            self.vertices @ frame[:3, :3].T + frame[:3, 3],
            self.triangles[:, ::-1] if mirrors else self.triangles,
        )


def welded(corners: Floats) -> Mesh:
    """Joins equal corners of triangles that are all wound alike, and turns them outward."""
    vertices, indices = np.unique(corners.reshape(-1, 3) + 0.0, axis=0, return_inverse=True)
    triangles = indices.reshape(-1, 3)
    mesh = Mesh(vertices, triangles[(triangles != np.roll(triangles, 1, axis=1)).all(axis=1)])
    return mesh if mesh.volume >= 0 else Mesh(vertices, mesh.triangles[:, ::-1])


def cross(a: Floats, b: Floats) -> Floats:
    """Of vectors in a plane."""
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def triangulate(outline: Floats) -> Integers:
    """Clips the ears of a polygon. The triangles keep its winding, and use every corner."""
    left = [i for i in range(len(outline)) if (outline[i] != outline[i - 1]).any()]
    area = cross(outline - outline[0], np.roll(outline, -1, axis=0) - outline[0]).sum()
    tiny = 1e-14 * np.ptp(outline, axis=0).max() ** 2
    triangles = []
    at = failures = 0
    while abs(area) > tiny and len(left) >= 3 and failures < len(left):
        at %= len(left)
        ear = [left[at - 2], left[at - 1], left[at]]
        corners, others = outline[ear], outline[left]
        edges = np.sign(area) * (np.roll(corners, -1, axis=0) - corners)
        others = others[(others[:, None] != corners).any(axis=2).all(axis=1)]
        covers = (cross(edges, others[:, None] - corners) >= -tiny).all(axis=1).any()
        if cross(edges[0], corners[2] - corners[0]) > tiny and not covers:
            triangles.append(ear)
            del left[at - 1]
            failures = 0
        else:
            failures += 1
        at += 1
    if abs(area) > tiny and abs(cross(outline[left], np.roll(outline[left], -1, axis=0)).sum()) > 1e-6 * abs(
        area
    ):
        raise GdmlError("its outline crosses itself")
    return np.array(triangles, np.int64).reshape(-1, 3)


def loft(rings: Floats, ends: tuple[Floats, Floats] | None) -> Mesh:
    """Joins each ring of points to the next. `ends` are the first and last as outlines, to close them."""
    ahead = np.roll(rings, -1, axis=1)
    quads = np.stack([rings[:-1], ahead[:-1], ahead[1:], rings[1:]], axis=2)
    # Diagonals alternate, so that on a twisted side their errors cancel.
    odd = np.indices(quads.shape[:2]).sum(axis=0) % 2 == 1
    quads[odd] = np.roll(quads[odd], 1, axis=1)
    triangles = [quads[:, :, [0, 1, 2, 0, 2, 3]].reshape(-1, 3, 3)]
    if ends is not None:
        triangles += [rings[0][triangulate(ends[0])[:, ::-1]], rings[-1][triangulate(ends[1])]]
    return welded(np.concatenate(triangles))
