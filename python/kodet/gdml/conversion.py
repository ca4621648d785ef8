"""The whole conversion, from a GDML file to a scene."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path

from .borders import families_with_borders
from .channels import choose_sensitive, patterns_naming
from .faults import GdmlError, Omissions, at, plain
from .geometry import DEFAULT_SEGMENTS, THIN_LAYERS, mesh_families, try_mesh
from .materials import material_table
from .meshing import Mesher
from .model import Material, OpticalSurface
from .output import Output
from .reader import read_gdml
from .scene_writer import write_scene
from .surfaces import note_if_idle, surface_table
from .toml_text import Table
from .tree import Family, count_placements


@dataclass(frozen=True)
class Report:
    """What `convert` wrote. The `notes` name whatever the file has and the scene treats otherwise."""

    placements: int
    channels: int
    meshes: int
    triangles: int
    notes: list[str]


def _materials(families: list[Family], exponential_wls: bool, omissions: Omissions) -> dict[Material, Table]:
    tables = {}
    for material in dict.fromkeys(family.volume.material for family in families):
        with at(f"the material {material.name!r}"):
            tables[material] = material_table(material, exponential_wls, omissions)
    if opaque := [repr(material.name) for material, table in tables.items() if "opaque" in table]:
        omissions.note(f"these materials have no RINDEX, so they stop light: {', '.join(opaque)}")
    return tables


def _surfaces(families: list[Family], omissions: Omissions) -> dict[OpticalSurface, Table]:
    tables = {}
    for family in families:
        for surface in (family.volume.skin, *family.borders.values()):
            if surface is not None and surface not in tables:
                with at(f"the optical surface {surface.name!r}"):
                    tables[surface] = surface_table(surface, omissions)
        volume = family.volume
        if volume.skin and family.mother:
            note_if_idle(volume.skin, family.mother.volume.material, volume.material, omissions)
        for other, border in family.borders.items():
            note_if_idle(border, volume.material, other.volume.material, omissions)
    return tables


def convert(
    gdml: str | PathLike[str],
    scene: str | PathLike[str],
    *,
    sensitive: Sequence[str] = (),
    without: Sequence[str] = (),
    segments: int | None = None,
    exponential_wls: bool = False,
) -> Report:
    """Writes the scene file `scene`, with its meshes and its tables of channels and volumes beside it.

    `sensitive` names the logical or physical volumes whose copies are channels, and may use * and ?.
    `without` names optical surfaces, properties and logical volumes to leave out. `segments` is the number of
    flat faces to a full circle. Raises GdmlError, and writes nothing, for what kodet cannot model.
    """
    if segments is not None and (segments % 4 or not 8 <= segments <= 4096):
        raise GdmlError(f"segments is {segments}; it must be a multiple of 4, from 8 to 4096")
    sensitive, without = ([names] if isinstance(names, str) else names for names in (sensitive, without))
    output = Output(Path(scene))
    omissions = Omissions(without)
    detector = read_gdml(Path(gdml), omissions)
    with at(str(gdml)):
        for name in omissions.without - {THIN_LAYERS, *detector.names, *map(plain, detector.names)}:
            raise GdmlError(f"no optical surface, property or logical volume is named {name!r}")
        placements = count_placements(detector.world.volume, omissions)
        mesher = Mesher(segments or DEFAULT_SEGMENTS)
        families = families_with_borders(
            detector,
            math.tau / mesher.segments,
            partial(patterns_naming, patterns=sensitive),
            partial(try_mesh, mesher),
        )
        materials = _materials(families, exponential_wls, omissions)
        surfaces = _surfaces(families, omissions)
        meshes = mesh_families(families, mesher, segments is None, omissions)
        choose_sensitive(families, sensitive, omissions)
    write_scene(meshes, materials, surfaces, omissions.notes, output)
    distinct = set(meshes.values())
    return Report(
        placements,
        sum(len(family.frames) for family in families if family.sensitive),
        len(distinct),
        sum(len(mesh.triangles) for mesh in distinct),
        list(omissions.notes),
    )
