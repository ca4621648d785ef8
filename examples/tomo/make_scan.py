#!/usr/bin/env python3
"""Write a simulated scan of a ball with pores and grains, in the Data Exchange layout.

python3 examples/tomo/make_scan.py scan.h5
build/bin/kodet reconstruct scan.h5 -o volume.h5 --preview middle.png
"""

import argparse

import h5py
import numpy as np

DARK = 100
BEAM = 20000
# x, y, z and radius as shares of the ball's radius, and the density that each adds to the ball's.
SPHERES = [
    (0.0, 0.0, 0.0, 1.0, 1.0),
    (0.45, 0.2, 0.0, 0.2, 0.8),
    (-0.4, 0.35, 0.05, 0.25, -1.0),
    (-0.2, -0.55, -0.05, 0.12, 1.5),
    (0.3, -0.4, 0.0, 0.06, -1.0),
    (0.1, 0.7, 0.02, 0.04, 2.0),
]


def attenuation(angle: float, rows: int, columns: int, center: float) -> np.ndarray:
    """Line integrals through the spheres; the ball's own attenuation per pixel is 1 / its radius."""
    scale = 0.4 * columns
    across = ((np.arange(columns) - center) / scale).astype(np.float32)
    down = ((np.arange(rows) - (rows - 1) / 2) / scale).astype(np.float32)[:, None]
    total = np.zeros((rows, columns), np.float32)
    for x, y, z, radius, density in SPHERES:
        middle = float(x * np.cos(angle) - y * np.sin(angle))
        total += 2 * density * np.sqrt(np.maximum(radius**2 - (down - z) ** 2 - (across - middle) ** 2, 0))
    return total


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("output")
    parser.add_argument("--angles", type=int, default=400)
    parser.add_argument("--rows", type=int, default=32)
    parser.add_argument("--columns", type=int, default=256)
    given = parser.parse_args()

    random = np.random.default_rng(1)
    shape = (given.rows, given.columns)
    center = 0.53 * given.columns
    flat = BEAM * random.normal(1, 0.03, shape)
    degrees = np.linspace(0, 180, given.angles, endpoint=False)
    with h5py.File(given.output, "w") as file:
        exchange = file.create_group("exchange")
        exchange["theta"] = degrees
        exchange["theta"].attrs["units"] = "degrees"
        exchange["data_dark"] = random.poisson(DARK, (10, *shape)).astype(np.uint16)
        exchange["data_white"] = random.poisson(DARK + flat, (10, *shape)).astype(np.uint16)
        data = exchange.create_dataset("data", (given.angles, *shape), np.uint16)
        for i, angle in enumerate(np.radians(degrees)):
            data[i] = random.poisson(DARK + flat * np.exp(-attenuation(angle, *shape, center)))
    print(f"{given.output}: the axis is at column {center:g}")


if __name__ == "__main__":
    main()
