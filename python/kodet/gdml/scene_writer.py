"""Lays out the families as a scene, and as the tables that lead back to the GDML file."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import TypeVar

import numpy as np

from .channels import number_channels
from .faults import plain
from .frames import Integers
from .mesh import Mesh
from .model import Material, OpticalSurface
from .output import Output
from .toml_text import Table, section
from .tree import Family

T = TypeVar("T")


def _unique_names(items: Iterable[tuple[T, str]]) -> dict[T, str]:
    names: dict[T, str] = {}
    taken: set[str] = set()
    uses: Counter[str] = Counter()
    for item, given in items:
        name = stem = "".join(c if c.isprintable() else "?" for c in plain(given)) or "unnamed"
        while name in taken:
            uses[stem] += 1
            name = f"{stem}~{uses[stem] + 1}"
        names[item] = name
        taken.add(name)
    return names


def _placement(family: Family, channels: Integers | None, output: Output) -> Table:
    positions, turns = family.frames[:, :3, 3], family.frames[:, :3, :3]
    is_turned = (turns != np.eye(3)).any()
    table: Table = {}
    if len(positions) == 1:
        table |= {"position": positions[0].tolist(), "rotation": turns[0].tolist() if is_turned else None}
    elif is_turned:
        columns = [*"xyz", *(f"r{i}{j}" for i in range(3) for j in range(3))]
        table["transforms"] = output.add_numbers(columns, np.hstack([positions, turns.reshape(-1, 9)]))
    else:
        table["transforms"] = output.add_numbers("xyz", positions)
    if family.sensitive:
        table["channels"] = True
    elif channels is not None:
        table["report_to"] = (
            output.add_numbers(["channel"], channels[:, None]) if np.ptp(channels) else int(channels[0])
        )
    return table


def _add_tables(
    meshes: Mapping[Family, Mesh],
    names: Mapping[Family, str],
    channels: Mapping[Family, Integers],
    output: Output,
) -> None:
    output.add_table(
        "channels",
        ["channel", "volume", "copy_number", "x", "y", "z", "path"],
        (
            [
                channel,
                family.volume.name,
                family.members[i % len(family.members)].copy_number,
                *position,
                family.paths[i] or "/",
            ]
            for family in meshes
            if family.sensitive
            for i, (channel, position) in enumerate(
                zip(channels[family].tolist(), family.frames[:, :3, 3].tolist(), strict=True)
            )
        ),
    )
    output.add_table(
        "volumes",
        ["solid", "volume", "material", "placements", "cubic_volume", "triangles"],
        (
            [
                names[family],
                family.volume.name,
                family.volume.material.name,
                len(family.frames),
                mesh.volume,
                len(mesh.triangles),
            ]
            for family, mesh in meshes.items()
        ),
    )


def write_scene(
    meshes: Mapping[Family, Mesh],
    materials: Mapping[Material, Table],
    surfaces: Mapping[OpticalSurface, Table],
    notes: Iterable[str],
    output: Output,
) -> None:
    """`meshes` has every family, with mothers before their daughters."""
    names = _unique_names((family, family.volume.name) for family in meshes)
    material_names = _unique_names((material, material.name) for material in materials)
    surface_names = _unique_names((surface, surface.name) for surface in surfaces)
    channels = number_channels(list(meshes))
    files = {mesh: output.add_mesh(mesh) for mesh in set(meshes.values())}

    text = ["# Written by python -m kodet.gdml.\n", *(f"# Note: {note}\n" for note in notes)]
    text.append(
        section([], {"format_version": 1, "world": material_names[next(iter(meshes)).volume.material]})
    )
    text += [section(["materials", material_names[material]], table) for material, table in materials.items()]
    text += [section(["surfaces", surface_names[surface]], table) for surface, table in surfaces.items()]
    for family, mesh in meshes.items():
        name, volume = names[family], family.volume
        borders = {names[other]: surface_names[surface] for other, surface in family.borders.items()}
        nesting: Table = {
            "mother": family.mother and names[family.mother],
            "skin": volume.skin and surface_names[volume.skin],
            "borders": borders or None,
        }
        part: Table = {
            "mesh": files[mesh],
            "volume": name,
            "inside": material_names[volume.material],
            "outside": material_names[(family.mother or family).volume.material],
        }
        text += [
            section(["volumes", name], nesting),
            section(["solids", name, "parts"], part, repeated=True),
            section(
                ["place"], {"solid": name} | _placement(family, channels.get(family), output), repeated=True
            ),
        ]
    _add_tables(meshes, names, channels, output)
    output.commit("".join(text))
