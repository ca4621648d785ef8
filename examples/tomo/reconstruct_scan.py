"""Reconstructs scan.h5, which make_scan.py writes: docs/guide-tomography.md."""

import numpy as np

from kodet import tomo

volume = tomo.reconstruct_file("scan.h5", "volume.h5", preview="middle.png")
print("wrote", volume.shape, "with the axis at column", volume.center)

scan = tomo.read_scan("scan.h5", rows=(12, 20))
sinograms = tomo.prepare(scan.projections, scan.flats, scan.darks, rings=5)
center = tomo.find_center(sinograms, scan.angles)
slices = tomo.reconstruct(sinograms, scan.angles, center, method="fast", filter="hann")
print("slices", slices.shape, "with", slices[4, 128, 128], "per pixel in the middle")

few = slice(None, None, 8)
solver = tomo.Reconstructor(scan.angles[few], sinograms.shape[2], center, method="cgls", iterations=15)
solved = solver.reconstruct(sinograms[4, few])
residual = solver.project(solved) - sinograms[4, few]
print(f"from an eighth of the angles, the residual is {np.std(residual) / np.std(sinograms):.1%}")
