"""What PDFs, likelihoods and maps give. All of it is in NumPy arrays."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kodet import _core
from kodet._arrays import cast


class Estimate(NamedTuple):
    """A value from a simulation and its statistical uncertainty, or arrays of them."""

    value: Any
    error: Any


@dataclass(frozen=True, eq=False)
class Histograms:
    """How often each channel was read out at each time and charge.

    Attributes:
        counts: (channel, time, charge).
        hit_probability: Of each channel, inside the ranges or not.
        trials: Events times DAQ copies.
        charge_edges: None for histograms of time alone.
    """

    counts: NDArray[np.uint32]
    hit_probability: NDArray[np.float64]
    trials: int
    time_edges: NDArray[np.float64]
    charge_edges: NDArray[np.float64] | None

    def density(self) -> NDArray[np.float64]:
        """(channel, time, charge): the density given a hit inside the ranges; 0 for a channel without one."""
        _, time_bins, charge_bins = self.counts.shape
        options = {"counts": cast(self.counts, "uint32"), "time_bins": time_bins, "charge_bins": charge_bins}
        options["time_range"] = self.time_edges[[0, -1]]
        options["charge_range"] = None if self.charge_edges is None else self.charge_edges[[0, -1]]
        return np.asarray(_core.density(options))


@dataclass(frozen=True, eq=False)
class Densities:
    """The PDF of each observed channel at its observed values, given a hit inside the ranges.

    Attributes:
        channel: The observed channels, to which `value` and `error` belong.
        hit_probability: Of every channel of the detector.
        trials: Events times DAQ copies.
    """

    channel: NDArray[np.int32]
    value: NDArray[np.float64]
    error: NDArray[np.float64]
    hit_probability: NDArray[np.float64]
    trials: int


@dataclass(frozen=True, eq=False)
class OpticalMap:
    """What each channel sees of a flash at the centre of each voxel.

    Attributes:
        probability: (x, y, z, channel): that a photon is detected, at any time.
        time_counts: (x, y, z, channel, bin): arrival times, before the DAQ.
        photons: From each voxel.
        x: The voxels' centres, as are `y` and `z`.
    """

    probability: NDArray[np.float32]
    time_counts: NDArray[np.uint32]
    photons: int
    x: NDArray[np.float64]
    y: NDArray[np.float64]
    z: NDArray[np.float64]
    time_edges: NDArray[np.float64]
