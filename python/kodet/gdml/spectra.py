"""Geant4's tables are linear in energy, and kodet's in wavelength. Points are added until the two agree."""

import math

import numpy as np

from .faults import GdmlError
from .frames import Floats
from .model import Properties

HC = 1.239841984332e-3  # MeV nm
TOLERANCE = 1e-5
LEAST_ENERGY = 1e-9  # MeV; tables often begin at 0
Spectrum = float | list[list[float]]


def _by_energy(table: Floats) -> Floats:
    table = table[np.argsort(table[:, 0], kind="stable")]
    return np.stack([np.maximum(table[:, 0], LEAST_ENERGY), table[:, 1]], axis=1)


def values_at(table: Floats, energies: Floats) -> Floats:
    if table.shape[1] == 1:
        return np.full(len(energies), table[0, 0])
    known, values = _by_energy(table).T
    return np.asarray(np.interp(energies, known, values))


def _filled(table: Floats) -> Floats:
    rows = _by_energy(table).tolist()
    filled = rows[:1]
    for (low, a), (high, b) in zip(rows, rows[1:], strict=False):
        change = abs(b - a) / max(abs(a), abs(b), 1e-300)
        pieces = max(math.ceil(math.sqrt(change * math.log(high / low) / 4 / TOLERANCE)), 1)
        for i in range(1, pieces):
            energy = low * (high / low) ** (i / pieces)
            filled.append([energy, a + (b - a) * (energy - low) / (high - low)])
        filled.append([high, b])
    return np.array(filled)


def spectrum(table: Floats, *, inverse_of: float | None = None) -> Spectrum:
    """Of the table's values, or of `inverse_of` divided by them."""
    table = table if table.shape[1] == 1 else _filled(table)
    values = table[:, -1] if inverse_of is None else inverse_of / table[:, -1]
    if len(table) == 1:
        return float(values[0])
    points: list[list[float]] = np.stack([HC / table[:, 0], values], axis=1)[::-1].tolist()
    return points


def density(table: Floats) -> Spectrum:
    """Geant4 draws evenly in energy between two rows, by the mean of their values."""
    rows = _by_energy(table).tolist() if table.shape[1] == 2 else []
    points = []
    for (low, a), (high, b) in zip(rows, rows[1:], strict=False):
        pieces = math.ceil(math.log(high / low) / 0.01)
        energies = np.geomspace(low, high, pieces + 1).tolist() if pieces else []
        points += [[HC / energy, (a + b) / 2 * (energy / rows[-1][0]) ** 2] for energy in energies]
    if not any(value > 0 for _, value in points) or any(value < 0 for _, value in points):
        raise GdmlError("an emission spectrum needs two energies, some light, and no negative value")
    return points[::-1]


class PropertyReader:
    """Hands out an owner's properties, and remembers which were never asked for."""

    def __init__(self, properties: Properties) -> None:
        self.all = properties
        self.unused = set(properties)

    def table(self, *names: str) -> Floats | None:
        """The first that is there. The others are older names of it."""
        self.unused -= set(names)
        return next((self.all[name] for name in names if name in self.all), None)

    def number(self, *names: str) -> float | None:
        table = self.table(*names)
        if table is not None and np.ptp(table[:, -1]) > 0:
            raise GdmlError(f"{names[0]} must be one number")
        return None if table is None else float(table[0, -1])

    def bounded(self, name: str, low: float, high: float) -> Floats | None:
        table = self.table(name)
        for value in () if table is None else (table[:, -1].min(), table[:, -1].max()):
            if not low <= value <= high:
                raise GdmlError(f"{name} is {value}; it must be from {low} to {high}")
        return table


def clipped(table: Floats, low: float, high: float) -> Floats:
    return np.column_stack([table[:, :-1], np.clip(table[:, -1], low, high)])
