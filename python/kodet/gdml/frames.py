"""Frames are 4 x 4 matrices that take a daughter's coordinates to its mother's."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]


def _cos_sin(angle: float) -> tuple[float, float]:
    # Exact at right angles, so that faces which should be flush are.
    cos, sin = math.cos(angle), math.sin(angle)
    return (cos if abs(cos) > 1e-14 else 0.0), (sin if abs(sin) > 1e-14 else 0.0)


def frame(
    position: Sequence[float] = (0, 0, 0),
    angles: Sequence[float] = (0, 0, 0),
    scale: Sequence[float] = (1, 1, 1),
    *,
    inverse: bool = False,
) -> Floats:
    """Scales, turns about x, y and z in that order (or by the inverse of that), and then moves."""
    (cx, sx), (cy, sy), (cz, sz) = map(_cos_sin, angles)
    turn = [
        (cz * cy, cz * sy * sx - sz * cx, cz * sy * cx + sz * sx),
        (sz * cy, sz * sy * sx + cz * cx, sz * sy * cx - cz * sx),
        (-sy, cy * sx, cy * cx),
    ]
    rows = zip(zip(*turn, strict=True) if inverse else turn, position, strict=True)
    return np.array(
        [(a * scale[0], b * scale[1], c * scale[2], at) for (a, b, c), at in rows] + [(0, 0, 0, 1)], float
    )


def phases_within(frames: Floats, phase: float, step: float) -> Floats:
    """For each frame, the azimuth at which to start a circle's segments, if its mother's start at `phase`.

    Round solids on one axis then have their corners in the same planes, so they touch as meshes too.
    """
    coaxial = np.abs(frames[:, :2, 2:]).max(axis=(1, 2)) < 1e-9
    seen = math.cos(phase) * frames[:, 0] + math.sin(phase) * frames[:, 1]
    steps = np.round(np.arctan2(seen[:, 1], seen[:, 0]) / step, 7)
    phases: Floats = np.where(coaxial, np.round(steps % 1, 7) * step, 0.0)
    return phases
