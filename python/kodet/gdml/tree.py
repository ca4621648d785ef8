"""Expands the tree of volumes into families: the copies that can share one solid of a scene."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cache, cached_property

import numpy as np

from . import round_solids
from .faults import GdmlError, Omissions
from .frames import Floats, frame, phases_within
from .model import Combination, Daughter, Logical, OpticalSurface, Physical, Primitive, Solid

MAX_PLACEMENTS = 20_000_000
MAX_FAMILIES = 500_000


@dataclass(eq=False)
class Family:
    """Like daughters, in every copy of one mother family. Its copies go by mother and then by member."""

    mother: "Family | None"
    members: list[Daughter]
    phase: float
    borders: dict["Family", OpticalSurface] = field(default_factory=dict)
    sensitive: bool = False

    @property
    def volume(self) -> Logical:
        return self.members[0].physical.volume

    @property
    def solid(self) -> Solid:
        return self.members[0].solid

    @cached_property
    def frames(self) -> Floats:
        """From each copy's coordinates to the world's."""
        own = np.array([member.frame for member in self.members])
        return own if self.mother is None else (self.mother.frames[:, None] @ own).reshape(-1, 4, 4)

    @cached_property
    def paths(self) -> list[str]:
        steps = [f"{member.physical.name}:{member.copy_number}" for member in self.members]
        if self.mother is None:
            return [""]
        return [f"{above}/{step}" for above in self.mother.paths for step in steps]


def count_placements(world: Logical, omissions: Omissions) -> int:
    """Also takes the volumes that the user leaves out from their mothers."""
    counts: dict[Logical, int] = {}

    def count(volume: Logical) -> int:
        if volume not in counts:
            volume.daughters = [
                d for d in volume.daughters if not omissions.leaves_out(d.physical.volume.name)
            ]
            counts[volume] = 1 + sum(count(daughter.physical.volume) for daughter in volume.daughters)
        return counts[volume]

    if count(world) > MAX_PLACEMENTS:
        raise GdmlError(f"it places {counts[world]} volumes; the limit is {MAX_PLACEMENTS}")
    return counts[world]


def _may_be_round(volume: Logical, solid: Solid) -> bool:
    """Whether it, or a volume on its axis, may have round faces about that axis."""
    if isinstance(solid, Combination) or (isinstance(solid, Primitive) and solid.kind in round_solids.KINDS):
        return True
    return any(np.abs(daughter.frame[:2, 3]).max() < 1e-9 for daughter in volume.daughters)


def expand(world: Physical, step: float, trait: Callable[[Physical], Hashable]) -> list[Family]:
    """Mothers come before their daughters. Only physical volumes with equal traits share a family."""
    groups: dict[tuple[Logical, float], list[tuple[list[Daughter], float]]] = {}
    may_be_round = cache(_may_be_round)

    def grouped(volume: Logical, phase: float) -> list[tuple[list[Daughter], float]]:
        frames = np.reshape([daughter.frame for daughter in volume.daughters], (-1, 4, 4))
        alike = defaultdict(list)
        for daughter, own in zip(volume.daughters, phases_within(frames, phase, step).tolist(), strict=True):
            if own and not may_be_round(daughter.physical.volume, daughter.solid):
                own = 0.0
            alike[own, daughter.physical.volume, daughter.solid, trait(daughter.physical)].append(daughter)
        return [(members, key[0]) for key, members in alike.items()]

    families = [Family(None, [Daughter(world, world.volume.solid, frame(), 0)], 0.0)]
    for mother in families:
        key = mother.volume, mother.phase
        if key not in groups:
            groups[key] = grouped(*key)
        families += [Family(mother, members, phase) for members, phase in groups[key]]
        if len(families) > MAX_FAMILIES:
            raise GdmlError(
                f"it has more than {MAX_FAMILIES} different volumes, counting each in each kind of mother"
            )
    return families
