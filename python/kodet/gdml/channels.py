"""Chooses the sensitive volumes, and numbers their copies."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

import numpy as np

from .faults import GdmlError, Omissions, plain
from .frames import Integers
from .model import Physical
from .surfaces import detects
from .tree import Family


def patterns_naming(physical: Physical, patterns: Sequence[str]) -> frozenset[str]:
    names = physical.name, physical.volume.name
    return frozenset(
        pattern
        for pattern in patterns
        for name in names
        if pattern == name or fnmatchcase(name, pattern) or fnmatchcase(plain(name), pattern)
    )


def _detecting(families: list[Family]) -> set[Family]:
    """Those whose faces can detect a photon."""
    found = {family for family in families if family.volume.skin and detects(family.volume.skin)}
    for left in families:
        found |= {
            left if entered is left.mother else entered
            for entered, surface in left.borders.items()
            if detects(surface)
        }
    return found


def choose_sensitive(families: list[Family], patterns: Sequence[str], omissions: Omissions) -> None:
    """Those that the user names; or else those marked SensDet; or else those with a detecting surface."""
    matches = {family: patterns_naming(family.members[0].physical, patterns) for family in families}
    for pattern in set(patterns).difference(*matches.values()):
        raise GdmlError(f"no placed volume is named {pattern!r}")
    detecting = _detecting(families)
    chosen = {f for f in families if matches[f]} or {f for f in families if f.volume.sensitive} or detecting
    read_out: set[Family] = set()
    for family in families:
        family.sensitive = family in chosen
        if family.sensitive or family.mother in read_out:
            read_out.add(family)
        elif family in detecting:
            omissions.note(
                f"{family.volume.name!r} can detect but is not sensitive, so its hits have channel -1"
            )
    if not detecting:
        omissions.note("no surface has an EFFICIENCY, so no photon can be detected")


def number_channels(families: list[Family]) -> dict[Family, Integers]:
    """Each copy's own channel, or that of the nearest sensitive volume around it."""
    channels: dict[Family, Integers] = {}
    count = 0
    for family in families:
        if family.sensitive:
            channels[family] = count + np.arange(len(family.frames))
            count += len(family.frames)
        elif family.mother in channels:
            channels[family] = np.repeat(channels[family.mother], len(family.members))
    return channels
