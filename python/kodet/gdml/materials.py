"""A material's optical properties, as a table of a scene."""

import math
import re

import numpy as np

from .faults import GdmlError, Omissions, plain
from .frames import Floats
from .model import Material
from .spectra import HC, PropertyReader, Spectrum, clipped, density, spectrum
from .toml_text import Table

SPEED_OF_LIGHT = 299.792458  # mm/ns
BOLTZMANN = 8.617333262e-11  # MeV/K
_BY_PARTICLE = re.compile("(PROTON|DEUTERON|TRITON|ALPHA|ION|ELECTRON)SCINTILLATION.*")


def _length(given: PropertyReader, name: str) -> Spectrum | None:
    table = given.bounded(name, 0, math.inf)
    return None if table is None else spectrum(clipped(table, 1e-12, 1e30))


def _rayleigh(material: Material, given: PropertyReader, index: Floats | None) -> Spectrum | None:
    """Without a table, Geant4 uses Einstein and Smoluchowski's formula. It knows Water's constants."""
    compressibility, temperature = given.number("ISOTHERMAL_COMPRESSIBILITY"), material.temperature
    scale = given.number("RS_SCALE_FACTOR")
    if plain(material.name) == "Water":
        compressibility, temperature = 7.658e-14, 283.15
    if "RAYLEIGH" in given.all or not compressibility or index is None or index.shape[1] == 1:
        return _length(given, "RAYLEIGH")
    energies, n = index.T
    strength = (1 if scale is None else scale) * compressibility * temperature * BOLTZMANN / (6 * math.pi)
    rates = strength * (math.tau * energies / (HC * 1e-6)) ** 4 * ((n**2 - 1) * (n**2 + 2) / 3) ** 2
    return spectrum(np.stack([energies, 1 / np.maximum(rates, 1e-30)], axis=1))


def _mie(given: PropertyReader) -> Table | None:
    keys = {"forward": "MIEHG_FORWARD", "backward": "MIEHG_BACKWARD", "forward_share": "MIEHG_FORWARD_RATIO"}
    for name in keys.values():
        given.bounded(name, 0 if name.endswith("RATIO") else -1, 1)
        if "MIEHG" in given.all and name not in given.all:
            raise GdmlError(f"it has MIEHG but no {name}")
    length = _length(given, "MIEHG")
    return (
        None
        if length is None
        else {"scattering_length": length} | {key: given.number(name) for key, name in keys.items()}
    )


def _shifter(
    material: Material, given: PropertyReader, suffix: str, exponential: bool, omissions: Omissions
) -> Table | None:
    length, emission = _length(given, "WLSABSLENGTH" + suffix), given.table("WLSCOMPONENT" + suffix)
    photons_name = "WLSMEANNUMBERPHOTONS" + suffix
    photons, delay = given.number(photons_name), given.number("WLSTIMECONSTANT" + suffix)
    if length is None or emission is None:
        return None if length is None else {"absorption_length": length}
    if photons is not None and photons > 1:
        omissions.refuse(
            photons_name,
            f"the material {material.name!r}: {photons_name} is {photons:g}, but a photon makes at most one",
        )
    elif photons is not None:
        omissions.note(
            f"{material.name!r}: {photons_name} becomes the chance of one photon, with the same mean"
        )
    return {
        "absorption_length": length,
        "reemit_probability": 1.0 if photons is None else photons,
        "emission_spectrum": density(emission),
        "redshift_only": True,
        "decay_time": delay if exponential else None,
        "emission_time": [[delay, 1.0], [delay * (1 + 1e-6), 1.0]] if delay and not exponential else None,
    }


def _scintillation_spectrum(given: PropertyReader, digit: int, old: str) -> Spectrum | None:
    table = given.table(f"SCINTILLATIONCOMPONENT{digit}", f"{old}COMPONENT")
    # Celeritas's names for a Gaussian, in mm.
    mean, sigma = (given.number(f"SCINTILLATIONLAMBDA{name}{digit}") for name in ("MEAN", "SIGMA"))
    if table is not None or not mean or not sigma:
        return None if table is None else density(table)
    return [
        [1e6 * (mean + sigma * x), math.exp(-x * x / 2)]
        for x in np.linspace(-5, 5, 201).tolist()
        if mean + sigma * x > 0
    ]


def _scintillation(material: Material, given: PropertyReader, omissions: Omissions) -> Table | None:
    ratio = given.number("YIELDRATIO")
    shares = [1.0, 0.0, 0.0]
    if "SCINTILLATIONCOMPONENT1" not in given.all and "SLOWCOMPONENT" in given.all:
        fast = 0.0 if "FASTCOMPONENT" not in given.all else 1.0 if ratio is None else min(ratio, 1.0)
        shares = [fast, 1 - fast, 0.0]
    components: list[Table] = []
    for digit, old, default in zip((1, 2, 3), ("FAST", "SLOW", "?"), shares, strict=True):
        share = given.number(f"SCINTILLATIONYIELD{digit}")
        component: Table = {
            "emission_spectrum": _scintillation_spectrum(given, digit, old),
            "fraction": default if share is None else share,
            "decay_time": given.number(f"SCINTILLATIONTIMECONSTANT{digit}", f"{old}TIMECONSTANT"),
            "rise_time": given.number(f"SCINTILLATIONRISETIME{digit}", f"{old}SCINTILLATIONRISETIME"),
        }
        if component["emission_spectrum"] and component["fraction"]:
            components.append(component)

    photons, resolution = given.number("SCINTILLATIONYIELD"), given.number("RESOLUTIONSCALE")
    by_particle = sorted(filter(_BY_PARTICLE.fullmatch, given.unused))
    given.unused -= set(by_particle)
    if by_particle and photons is not None:
        omissions.note(
            f"{material.name!r}: SCINTILLATIONYIELD holds for all particles, as by default in Geant4"
        )
    for name in by_particle if photons is None else ():
        omissions.refuse(
            name, f"the material {material.name!r}: {name!r}, since light does not depend on the particle"
        )
    if photons and not components:
        omissions.note(
            f"{material.name!r} has a SCINTILLATIONYIELD but no spectrum, so it makes no such light"
        )
    if not photons or not components:
        return None
    if resolution not in (None, 1):
        omissions.refuse(
            "RESOLUTIONSCALE",
            f"the material {material.name!r}: RESOLUTIONSCALE is {resolution:g}, but yields are Poisson",
        )
    return {"yield": photons, "components": components}


def material_table(material: Material, exponential_wls: bool, omissions: Omissions) -> Table:
    given = PropertyReader(material.properties)
    index = given.bounded("RINDEX", 0.01, 100)
    speed = given.bounded("GROUPVEL", SPEED_OF_LIGHT / 100, SPEED_OF_LIGHT / 0.01)
    table: Table = {"opaque": True} if index is None else {"refractive_index": spectrum(index)}
    table |= {
        "group_index": None if speed is None else spectrum(speed, inverse_of=SPEED_OF_LIGHT),
        "scattering_length": _rayleigh(material, given, index),
        "mie": _mie(given),
        "scintillation": _scintillation(material, given, omissions),
    }
    absorption = _length(given, "ABSLENGTH")
    shifters = [
        shifter
        for suffix in ("", "2")
        if (shifter := _shifter(material, given, suffix, exponential_wls, omissions))
    ]
    if shifters:
        table["components"] = shifters + ([{"absorption_length": absorption}] if absorption else [])
    else:
        table["absorption_length"] = absorption

    if index is not None and index.shape[1] == 2 and index[:, 0].min() > 1e-3:
        omissions.note(f"{material.name!r}: RINDEX begins at {index[:, 0].min():g} MeV; is a unit missing?")
    for name in sorted(given.unused):
        if name in ("REALRINDEX", "IMAGINARYRINDEX") and given.all[name][:, -1].any():
            omissions.refuse(name, f"the material {material.name!r}: its property {name}")
        else:
            omissions.note(f"{material.name!r}: Geant4 does not use {name!r} of a material, nor does kodet")
    return table
