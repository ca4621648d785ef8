"""Meshes the placed volumes finely enough, and refuses those that photons could not make out."""

import math
from collections import defaultdict

from .faults import GdmlError, Omissions
from .mesh import Mesh
from .meshing import Mesher
from .model import Primitive, Tessellated
from .tree import Family

DEFAULT_SEGMENTS = 120
MOST_AUTOMATIC_SEGMENTS = 480
VOLUME_TOLERANCE = 0.004
THIN_LAYERS = "thin-layers"
TOUCHING = 1e-6
"""Faces nearer than about this share of their coordinates are one boundary to a photon."""


def try_mesh(mesher: Mesher, family: Family) -> Mesh | None:
    try:
        return mesher(family.solid, family.phase)
    except GdmlError:
        return None


def _meshes(families: list[Family], mesher: Mesher, omissions: Omissions) -> dict[Family, Mesh]:
    meshes = {}
    for family in families:
        name = family.volume.name
        try:
            if family.volume.unsupported:
                raise GdmlError(family.volume.unsupported)
            mesh = mesher(family.solid, family.phase)
            if mesh.volume <= 0:
                raise GdmlError("its solid is empty")
            if mesh.reach > 1e9:
                raise GdmlError("it reaches beyond 1e9 mm")
            meshes[family] = mesh
        except GdmlError as error:
            if family.mother is None:
                raise GdmlError(f"the world {name!r}: {error}") from None
            omissions.refuse(name, f"the volume {name!r}: {error}")
    return meshes


def _volume_errors(meshes: dict[Family, Mesh], segments: int) -> dict[str, float]:
    """Those above the tolerance. An error falls with the square of the segments, so half as many tell it."""
    coarse = Mesher(4 * math.ceil(segments / 8))
    errors = {}
    for family, mesh in meshes.items():
        solid = family.solid
        is_flat = isinstance(solid, Tessellated) or (
            isinstance(solid, Primitive) and len(mesh.triangles) <= 12
        )
        other = None if is_flat else try_mesh(coarse, family)
        if other is not None and (error := abs(other.volume / mesh.volume - 1) / 3) > VOLUME_TOLERANCE:
            errors[family.volume.name] = error
    return errors


def _check_layers(meshes: dict[Family, Mesh], omissions: Omissions) -> None:
    filled: defaultdict[Family | None, float] = defaultdict(float)
    for family, mesh in meshes.items():
        filled[family.mother] += len(family.members) * mesh.volume
    coated = {side for family in meshes for other in family.borders for side in (family, other)}
    for family, mesh in meshes.items():
        name, limit = family.volume.name, TOUCHING * mesh.reach
        own, left = 2 * mesh.volume / mesh.area, (mesh.volume - filled[family]) / mesh.area
        is_coat = (family.volume.skin or family in coated) and 1e-3 * limit < left < limit / 2
        if own < limit or is_coat:
            omissions.refuse(
                THIN_LAYERS,
                f"the volume {name!r}: a layer of {left if is_coat else own:.2g} mm is too thin for its size",
            )
        if filled[family] > mesh.volume * (1 + 2 * VOLUME_TOLERANCE):
            omissions.note(f"the daughters of {name!r} are larger than it is; `kodet check` finds overlaps")


def mesh_families(
    families: list[Family], mesher: Mesher, may_refine: bool, omissions: Omissions
) -> dict[Family, Mesh]:
    """All solids are refined together, or round faces that touch would no longer."""
    while True:
        meshes = _meshes(families, mesher, omissions)
        _check_layers(meshes, omissions)
        omissions.raise_refusals()
        errors = _volume_errors(meshes, mesher.segments)
        if not errors or not may_refine or mesher.segments >= MOST_AUTOMATIC_SEGMENTS:
            break
        mesher = Mesher(2 * mesher.segments)
    for name, error in errors.items():
        omissions.note(f"with {mesher.segments} segments the volume of {name!r} is off by about {error:.1%}")
    return meshes
