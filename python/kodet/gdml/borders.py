"""Turns borders between physical volumes into borders between families.

Geant4 needs a border for each tube of a wall, or for each crystal and its sensor. Volumes whose borders
differ only in the copy that they name share a family, unless that would put a surface where there is none.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator

import numpy as np

from .frames import Floats
from .mesh import Mesh
from .model import Detector, Physical
from .tree import Family, expand

Bounds = Callable[[Family], Mesh | None]


def _boxes(family: Family, mesh: Mesh) -> tuple[Floats, Floats]:
    """The centres and half sizes of its copies' bounding boxes."""
    low, high = mesh.vertices.min(axis=0), mesh.vertices.max(axis=0)
    turns = family.frames[:, :3, :3]
    return turns @ (low + high) / 2 + family.frames[:, :3, 3], np.abs(turns) @ (high - low) / 2


def _neighbours(first: Family, second: Family, mesh_of: Bounds) -> Iterator[tuple[Physical, Physical]]:
    """The members whose boxes share more than an edge."""
    from scipy.spatial import KDTree

    first_mesh, second_mesh = mesh_of(first), mesh_of(second)
    if first_mesh is None or second_mesh is None:
        return
    (a, a_half), (b, b_half) = _boxes(first, first_mesh), _boxes(second, second_mesh)
    slack = 1e-6 * max(first_mesh.reach, second_mesh.reach)
    reach = a_half.max(axis=0) + b_half.max(axis=0) + slack
    near = KDTree(a / reach).sparse_distance_matrix(KDTree(b / reach), 1, p=np.inf, output_type="ndarray")
    overlap = a_half[near["i"]] + b_half[near["j"]] - np.abs(a[near["i"]] - b[near["j"]])
    for i, j, _ in near[(overlap > -slack).all(axis=1) & ((overlap > slack).sum(axis=1) >= 2)].tolist():
        if first is not second or i != j:
            yield (
                first.members[i % len(first.members)].physical,
                second.members[j % len(second.members)].physical,
            )


def _attach(detector: Detector, families: list[Family], mesh_of: Bounds) -> set[Physical]:
    """Gives the families their borders, and returns the volumes for which those would be wrong."""
    physicals = {family: {member.physical for member in family.members} for family in families}
    homes = defaultdict(list)
    for family in families:
        for physical in physicals[family]:
            homes[physical].append(family)
    surfaces = defaultdict(list)
    for (left, entered), surface in detector.borders.items():
        for first in homes[left]:
            for second in homes[entered]:
                surfaces[first, second].append(surface)

    wrong: set[Physical] = set()
    for (first, second), given in surfaces.items():
        first.borders[second] = given[0]
        if given.count(given[0]) < len(physicals[first]) * len(physicals[second]) and any(
            detector.borders.get(pair) is not given[0] for pair in _neighbours(first, second, mesh_of)
        ):
            wrong |= physicals[first] | physicals[second]
    return wrong


def families_with_borders(
    detector: Detector, step: float, trait: Callable[[Physical], Hashable], mesh_of: Bounds
) -> list[Family]:
    kinds: defaultdict[Physical, set[Hashable]] = defaultdict(set)
    for (left, entered), surface in detector.borders.items():
        kinds[left].add(("into", entered.volume, surface))
        kinds[entered].add(("from", left.volume, surface))
    alone: set[Physical] = set()

    def full_trait(physical: Physical) -> Hashable:
        return physical if physical in alone else (trait(physical), frozenset(kinds.get(physical, ())))

    while True:
        families = expand(detector.world, step, full_trait)
        wrong = _attach(detector, families, mesh_of)
        if not wrong:
            return families
        alone.update(wrong)
