"""Parallel-beam tomography (docs/tomography.md).

Projections are (angle, row, column), sinograms (row, angle, column) and slices (row, y, x). Angles are in
radians. `prepare` turns counts into sinograms, and `reconstruct` those into slices; `reconstruct_file` does
both from file to file, for scans of any size.
"""

from kodet.tomo._files import Scan, Volume, read_scan, reconstruct_file
from kodet.tomo._preparation import Paganin, prepare
from kodet.tomo._reconstruction import Reconstructor, find_center, reconstruct

__all__ = [
    "Paganin",
    "Reconstructor",
    "Scan",
    "Volume",
    "find_center",
    "prepare",
    "read_scan",
    "reconstruct",
    "reconstruct_file",
]
