"""Boolean operations, in the exact arithmetic of pyg4ometry's CGAL. Importing this takes seconds."""

from typing import Any

import numpy as np
from pyg4ometry import pycgal

from .faults import GdmlError
from .frames import Floats, frame
from .mesh import Mesh

Exact = Any
"""A pyg4ometry.pycgal.CSG. It stays exact through a chain of operations, since rounding could fold it."""


def to_exact(mesh: Mesh, *, trusted: bool) -> Exact:
    exact = pycgal.CSG()
    vertices = [
        exact.sm.add_vertex(pycgal.Point_3.Point_3_EPECK(*vertex)) for vertex in mesh.vertices.tolist()
    ]
    for a, b, c in mesh.triangles.tolist():
        exact.sm.add_face(vertices[a], vertices[b], vertices[c])
    # CGAL may crash on anything else.
    if exact.polygonCount() != len(mesh.triangles) or not exact.isClosed():
        raise GdmlError("an operand's faces do not meet in pairs")
    if not trusted and pycgal.Polygon_mesh_processing.does_self_intersect(exact.sm):
        raise GdmlError("an operand's faces cross each other")
    return exact


def to_mesh(exact: Exact) -> Mesh:
    vertices, triangles, _ = exact.toVerticesAndPolygons()
    return Mesh(np.array(vertices, float).reshape(-1, 3), np.array(triangles, np.int64).reshape(-1, 3))


def moved(exact: Exact, place: Floats) -> Exact:
    """A copy, which an operation may change."""
    copy = exact.clone()
    if (place != np.eye(4)).any():
        transform = pycgal.Aff_transformation_3.Aff_transformation_3_EPECK(*place[:3].ravel().tolist(), 1.0)
        pycgal.Polygon_mesh_processing.transform(transform, copy.sm)
    return copy.inverse() if np.linalg.det(place) < 0 else copy


def _grown(exact: Exact) -> Exact:
    vertices = to_mesh(exact).vertices
    centre = (vertices.min(axis=0) + vertices.max(axis=0)) / 2
    growth = np.array([1.1e-9, 1.3e-9, 1.7e-9])
    return moved(exact, frame((-growth * centre).tolist(), scale=(1 + growth).tolist()))


def combine(kind: str, first: Exact, second: Exact) -> Exact:
    if first.isNull() or second.isNull():
        keeps_first = kind == "subtraction" or first.isNull() == (kind == "intersection")
        return first if keeps_first else second
    operation = getattr(
        first, {"union": "union", "subtraction": "subtract", "intersection": "intersect"}[kind]
    )
    result = operation(second)
    if result.isNull():
        # CGAL gives nothing where the result would touch itself along an edge.
        result = operation(_grown(second))
    if result.isNull() and kind == "union":
        raise GdmlError("a union could not be made")
    return result
