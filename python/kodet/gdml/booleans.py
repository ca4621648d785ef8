"""Boolean operations, in the exact arithmetic of pyg4ometry's CGAL. Importing this takes seconds."""

from typing import Any

import numpy as np
from pyg4ometry import pycgal

from .faults import GdmlError
from .mesh import Mesh

Exact = Any
"""A pyg4ometry.pycgal.CSG. It stays exact through a chain of operations, since rounding could fold it."""


def to_exact(mesh: Mesh, *, trusted: bool) -> Exact:
    # Rounded to Geant4's tolerance, so that faces which are meant to be flush leave no film.
    points = mesh.vertices.round(9).tolist()
    exact = pycgal.CSG()
    vertices = [exact.sm.add_vertex(pycgal.Point_3.Point_3_EPECK(*vertex)) for vertex in points]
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


def _grow(exact: Exact) -> None:
    vertices = to_mesh(exact).vertices
    centre = (vertices.min(axis=0) + vertices.max(axis=0)) / 2
    growth = np.array([1.1e-9, 1.3e-9, 1.7e-9])
    exact.scale((1 + growth).tolist())
    exact.translate((-growth * centre).tolist())


def combine(kind: str, first: Exact, second: Exact) -> Exact:
    """It may change both operands."""
    if first.isNull() or second.isNull():
        keeps_first = kind == "subtraction" or first.isNull() == (kind == "intersection")
        return first if keeps_first else second
    operation = getattr(
        first, {"union": "union", "subtraction": "subtract", "intersection": "intersect"}[kind]
    )
    result = operation(second)
    if result.isNull():
        # CGAL gives nothing where the result would touch itself along an edge.
        _grow(second)
        result = operation(second)
    if result.isNull() and kind == "union":
        raise GdmlError("a union could not be made")
    return result
