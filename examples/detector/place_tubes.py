"""Writes tubes.csv: photomultipliers spread evenly over a sphere, each looking at its centre."""

import math
from pathlib import Path

TUBES = 2000
RADIUS = 4000.0


def placement(index: int) -> list[float]:
    """A point of the Fibonacci lattice, and the rotation that turns the z axis inward there."""
    cos_polar = 1 - (2 * index + 1) / TUBES
    sin_polar = math.sqrt(1 - cos_polar**2)
    azimuth = index * math.pi * (3 - math.sqrt(5))
    cos_azimuth, sin_azimuth = math.cos(azimuth), math.sin(azimuth)
    outward = (sin_polar * cos_azimuth, sin_polar * sin_azimuth, cos_polar)
    east = (-sin_azimuth, cos_azimuth, 0.0)
    south = (cos_polar * cos_azimuth, cos_polar * sin_azimuth, -sin_polar)
    position = [round(RADIUS * part, 2) for part in outward]
    rotation = [round(value, 7) for axis in range(3) for value in (east[axis], south[axis], -outward[axis])]
    return position + rotation


def main() -> None:
    rows = ["x,y,z,r00,r01,r02,r10,r11,r12,r20,r21,r22"]
    rows += [",".join(map(str, placement(index))) for index in range(TUBES)]
    Path(__file__).with_name("tubes.csv").write_text("\n".join(rows) + "\n")


if __name__ == "__main__":
    main()
