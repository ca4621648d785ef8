"""The scenes, events and scans that the module's tests share."""

from pathlib import Path

import numpy as np

import kodet

ROOT = Path(__file__).resolve().parents[2]
CUBE = ROOT / "tests/cli/cube.toml"
CUTS = ROOT / "examples/seeding/cuts.toml"
POINTS = ROOT / "examples/seeding/points.csv"
BACKENDS = list(kodet.backends())
FLASH = kodet.Flash(position=(200, -100, 300), wavelength=(400, 450))


def sensor_scene():
    """A square of 2 m that detects everything, 1 m along z, in an oil that absorbs over 2 m."""
    scene = kodet.Scene("oil")
    scene.set_material("oil", refractive_index=1.5, absorption_length=2000)
    scene.set_surface("sensor", detect=1)
    corners = 1000 * np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)])
    faces = [(0, 1, 2), (0, 2, 3)]
    scene.add_part("square", vertices=corners, triangles=faces, inside="oil", outside="oil", surface="sensor")
    scene.place("square", (0, 0, 1000), channels=True)
    return scene


def photon_arrays(count, events=1):
    """Float32 with few bits, which other types hold exactly."""
    random = np.random.default_rng(1)
    return {
        "position": random.integers(-100, 100, (count, 3)).astype(np.float32),
        "direction": (2 * random.integers(-50, 50, (count, 3)) + 1).astype(np.float32),
        "wavelength": random.integers(200, 250, count).astype(np.float32) * 2,
        "time": random.integers(0, 9, count).astype(np.float32),
        "event": (np.arange(count) * events // count).astype(np.int32),
    }


def disc_sinograms(rows=3, angles=90, columns=64, center=33.25):
    """Of a disc of density 0.01 (row + 1) and radius 12, at x = 8 and y = -5 from the axis."""
    theta = np.linspace(0, np.pi, angles, endpoint=False)
    offset = np.arange(columns) - center - (8 * np.cos(theta) + 5 * np.sin(theta))[:, None]
    chords = 2 * np.sqrt(np.maximum(144 - offset**2, 0))
    return (0.01 * np.arange(1, rows + 1)[:, None, None] * chords).astype(np.float32), theta


def assert_same_table(found, expected):
    found, expected = found.numpy(), expected.numpy()
    assert len(expected) > 0 and found.keys() == expected.keys()
    for name in expected.keys():
        np.testing.assert_array_equal(found[name], expected[name], name)
