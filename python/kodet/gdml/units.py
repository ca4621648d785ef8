"""The names that every GDML expression knows, in Geant4's units: mm, ns, MeV and rad."""

import math

_PREFIXES = {
    "P peta": 1e15,
    "T tera": 1e12,
    "G giga": 1e9,
    "M mega": 1e6,
    "k kilo": 1e3,
    "d deci": 0.1,
    "c centi": 1e-2,
    "m milli": 1e-3,
    "u micro": 1e-6,
    "n nano": 1e-9,
    "p pico": 1e-12,
    "f femto": 1e-15,
}
_JOULE = 1e-6 / 1.602176634e-19
_PASCAL = _JOULE / 1e9
_PREFIXED = {
    "m meter": 1e3,
    "m metre": 1e3,
    "s second": 1e9,
    "rad radian": 1.0,
    "eV electronvolt": 1e-6,
    "g gram": _JOULE * 1e9,
    "J joule": _JOULE,
    "Pa pascal": _PASCAL,
    "bar bar": 1e5 * _PASCAL,
    "L liter": 1e6,
    "Hz hertz": 1e-9,
    "V volt": 1e-6,
    "T tesla": 1e-3,
    "A ampere": _JOULE * 1e-3,
    "barn barn": 1e-22,
}


def _with_prefixes() -> dict[str, float]:
    units = {}
    for names, value in _PREFIXED.items():
        for prefixes, factor in {" ": 1.0, **_PREFIXES}.items():
            for prefix, name in zip(prefixes.split(" "), names.split(), strict=True):
                # Rounded, so that a mm is exactly 1.
                units[prefix + name] = float(f"{factor * value:.15g}")
    return units


def _all_names() -> dict[str, float]:
    units = _with_prefixes()
    units |= {f"{name}{power}": units[name] ** power for name in ("mm", "cm", "m", "km") for power in (2, 3)}
    return units | {
        "deg": math.pi / 180,
        "degree": math.pi / 180,
        "sr": 1.0,
        "steradian": 1.0,
        "micron": 1e-3,
        "angstrom": 1e-7,
        "Ang": 1e-7,
        "fermi": 1e-12,
        "parsec": 3.0856775807e19,
        "pc": 3.0856775807e19,
        "K": 1.0,
        "kelvin": 1.0,
        "mol": 1.0,
        "mole": 1.0,
        "atmosphere": 101325 * _PASCAL,
        "atm": 101325 * _PASCAL,
        "gauss": 1e-7,
        "kilogauss": 1e-4,
        "perCent": 0.01,
        "perThousand": 1e-3,
        "perMillion": 1e-6,
        "pi": math.pi,
        "twopi": math.tau,
        "halfpi": math.pi / 2,
        "e": math.e,
        "gamma": 0.5772156649015329,
    }


NAMES = _all_names()
