"""An optical surface, as a table of a scene."""

import math

import numpy as np

from .faults import Omissions
from .model import Material, OpticalSurface
from .spectra import HC, LEAST_ENERGY, PropertyReader, clipped, spectrum, values_at
from .toml_text import Table

# In the order of their numbers in GDML.
_MODELS = ["glisur", "unified", "LUT", "DAVIS", "dichroic"]
_TYPES = [
    "dielectric_metal",
    "dielectric_dielectric",
    "dielectric_LUT",
    "dielectric_LUTDAVIS",
    "dielectric_dichroic",
    "firsov",
    "x_ray",
]
_FINISHES = [
    "polished",
    "polishedfrontpainted",
    "polishedbackpainted",
    "ground",
    "groundfrontpainted",
    "groundbackpainted",
]
_REFLECTIONS = {
    "spike": "SPECULARSPIKECONSTANT",
    "lobe": "SPECULARLOBECONSTANT",
    "backscatter": "BACKSCATTERCONSTANT",
}


def _named(given: str, names: list[str]) -> str:
    return {str(number): name for number, name in enumerate(names)}.get(given, given)


def detects(surface: OpticalSurface) -> bool:
    return "EFFICIENCY" in surface.properties and bool(surface.properties["EFFICIENCY"][:, -1].max() > 0)


def note_if_idle(surface: OpticalSurface, near: Material, far: Material, omissions: Omissions) -> None:
    """Geant4 skips an unpainted dielectric within one material, and before an opaque one."""
    is_bare = _named(surface.finish, _FINISHES) in ("polished", "ground")
    if is_bare and _named(surface.kind, _TYPES) == "dielectric_dielectric" and "RINDEX" in near.properties:
        if near is far or "RINDEX" not in far.properties:
            omissions.note(
                f"{surface.name!r} does not act from {near.name!r} into {far.name!r}, as in Geant4"
            )


def _reflections(given: PropertyReader) -> Table:
    """Geant4 tries the kinds in turn, so any excess over 1 is the later ones' loss."""
    tables = {
        key: table
        for key, name in _REFLECTIONS.items()
        if (table := given.bounded(name, 0, math.inf)) is not None
    }
    knots = [energy for table in tables.values() if table.shape[1] == 2 for energy in table[:, 0]]
    energies = np.unique(np.maximum(knots or [LEAST_ENERGY], LEAST_ENERGY))
    if any(np.ptp(table[:, -1]) for table in tables.values()):
        energies = np.union1d(energies, np.geomspace(energies[0], energies[-1], 200))
    left = np.ones(len(energies))
    shares: Table = {}
    for key, table in tables.items():
        share = np.minimum(values_at(table, energies), left)
        left -= share
        shares[key] = (
            np.stack([HC / energies, share], axis=1)[::-1].tolist() if np.ptp(share) else float(share[0])
        )
    return shares


def _odds(surface: OpticalSurface, given: PropertyReader, omissions: Omissions) -> Table:
    table: Table = {}
    for name in ("REFLECTIVITY", "TRANSMITTANCE", "EFFICIENCY"):
        if (values := given.table(name)) is not None:
            table[name.lower()] = spectrum(clipped(values, 0, 1))
            if (clipped(values, 0, 1) != values).any():
                omissions.note(f"{surface.name!r}: {name} is cut to the range from 0 to 1")
    if "REFLECTIVITY" not in given.all and {"REALRINDEX", "IMAGINARYRINDEX"} <= given.all.keys():
        for key, name, least in (("eta", "REALRINDEX", 1e-4), ("k", "IMAGINARYRINDEX", 0)):
            given.bounded(name, least, 1000)
            table[key] = spectrum(given.all[name])
    elif detects(surface) and given.all.get("REFLECTIVITY", np.ones((1, 1)))[:, -1].min() >= 1:
        omissions.note(f"{surface.name!r} detects nothing, as in Geant4: its REFLECTIVITY is 1, or missing")
    return table


def surface_table(surface: OpticalSurface, omissions: Omissions) -> Table:
    model, kind, finish = (
        _named(surface.model, _MODELS),
        _named(surface.kind, _TYPES),
        _named(surface.finish, _FINISHES),
    )
    if model not in _MODELS[:2] or kind not in _TYPES[:2] or finish not in _FINISHES:
        omissions.refuse(
            surface.name,
            f"the optical surface {surface.name!r}, of model {model!r}, type {kind!r} and finish {finish!r}",
        )
        return {}
    given = PropertyReader(surface.properties)
    gap_index = given.bounded("RINDEX", 0.01, 100) if finish.endswith("backpainted") else None
    if finish.endswith("backpainted") and gap_index is None:
        omissions.note(
            f"{surface.name!r} is back-painted but has no RINDEX, so it absorbs every photon, as in Geant4"
        )
        return {"absorb": 1.0}

    metal = kind == "dielectric_metal"
    if metal:
        # A metal takes no paint, but in the unified model any finish other than polished is rough.
        finish = (
            "ground" if finish == "ground" or (model == "unified" and finish != "polished") else "polished"
        )
    table: Table = {
        "model": model,
        "metal": metal,
        "finish": finish.replace("front", "_front_").replace("back", "_back_"),
    }
    table |= _odds(surface, given, omissions)
    if model == "unified":
        table |= {"sigma_alpha": min(max(surface.value, 0.0), 100.0), **_reflections(given)}
    else:
        table["polish"] = min(max(surface.value, 0.0), 1.0)
    if gap_index is not None and not metal:
        table["gap_index"] = spectrum(gap_index)
    if roughness := given.number("SURFACEROUGHNESS"):
        table["roughness"] = abs(roughness) * 1e6
    for name in sorted(given.unused):
        omissions.note(f"{surface.name!r}: Geant4 does not use {name!r} of such a surface, nor does kodet")
    return table
