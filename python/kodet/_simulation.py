"""Sends light through a scene."""

import itertools
import operator
from functools import cached_property
from typing import Any, Literal, TypedDict, Unpack

import numpy as np

from kodet import _core
from kodet._arrays import Array, Backend, FilePath, Home, Library, Vector, as_array, result_home, to_host
from kodet._core import InputError
from kodet._light import Flash, Light, light_options, source_table
from kodet._pdfs import Densities, Estimate, Histograms, OpticalMap
from kodet._results import Channels, Event, Hits, PhotonStates, Run, Tracks, observed_columns
from kodet._scene import Scene

# Odd and far from any small number, so that simulations with neighbouring seeds share no call's seed.
SEED_STEP = 0x9E3779B97F4A7C15


class RunOptions(TypedDict, total=False):
    """The options that every method of `Simulation` but those for maps takes; see there."""

    photons: float
    events: float
    seed: int
    daq_copies: int
    max_steps: int
    weighted: bool
    first_scatter: Literal["natural", "forced", "forbidden"]
    batch_size: int


class Simulation:
    """A scene on a back end. Keep it: it holds the tree of the geometry, and reuses its memory.

    Its methods take the light first: a `Flash`, a `Track`, `Photons` or `Steps`, and by default the scene's
    source. They share these options:

        photons: In each event of a Flash. A Track has its physical number by default.
        events: Of a Flash or a Track; 1 by default.
        seed: Fixes this call's random numbers. Without it, each call draws new ones.
        daq_copies: Independent readouts of the same hits; 1 by default, and 0 leaves the DAQ out.
        max_steps: Photons still alive after so many end unfinished; 10,000 by default.
        weighted: Absorption lowers a photon's weight instead of ending it.
        first_scatter: "forced" or "forbidden", for Rayleigh scattering on the first flight.
        batch_size: Photons at a time. It changes no result.

    Args:
        scene: The detector as it is now.
        seed: Of the first call, as for `kodet simulate`. Those of later calls follow from it.
        backend: By default the fastest in the build.
    """

    def __init__(self, scene: Scene, *, seed: int = 0, backend: Backend | None = None) -> None:
        if not 0 <= operator.index(seed) < 2**64:
            raise InputError(f"seed is {seed}; it must be from 0 to 2**64 - 1")
        self._scene = scene._compiled()
        self._source = scene.source
        self._simulator = _core.Simulator(self._scene, {"backend": backend})
        self._seeds = itertools.count(int(seed), SEED_STEP)
        self.backend = self._simulator.backend()

    def simulate(
        self,
        light: Light | None = None,
        *,
        keep_hits: bool = True,
        keep_photons: bool = False,
        with_flags: int = 0,
        without_flags: int = 0,
        tracks: int = 0,
        arrays: Library | None = None,
        output: FilePath | None = None,
        **options: Unpack[RunOptions],
    ) -> Run:
        """Takes photons to their fates, and reads out the channels.

        Args:
            keep_hits: Keeps a row for each detected photon.
            keep_photons: Keeps each photon's final state.
            with_flags: Keeps the final states that have all of these `Flag` bits.
            without_flags: Keeps those that have none of these.
            tracks: Keeps every step of the first so many photons.
            arrays: The library of the results; by default that of the light's arrays, or NumPy. CuPy's are
                on the GPU, and PyTorch's where the back end is.
            output: Streams the tables to this event file, and leaves those of the result empty.
        """
        given, home = self._options(light, options)
        home = result_home(arrays, home, self.backend)
        given.update(keep_hits=keep_hits, keep_photons=keep_photons, tracks=tracks, output=output)
        given.update(with_flags=with_flags, without_flags=without_flags, on_gpu=home.on_gpu)
        found = self._simulator.run(given)
        return Run(
            found["events"],
            Channels._adopt(found["channels"], home),
            found["fates"],
            int(given["seed"]),
            Hits._adopt(found["hits"], home) if keep_hits else None,
            PhotonStates._adopt(found["photons"], home) if "photons" in found else None,
            Tracks._adopt(found["tracks"], home) if "tracks" in found else None,
        )

    def histograms(
        self,
        light: Light | None = None,
        *,
        time_range: Vector,
        time_bins: int = 100,
        charge_range: Vector | None = None,
        charge_bins: int = 1,
        **options: Unpack[RunOptions],
    ) -> Histograms:
        """Fills each channel's histogram of time, and perhaps charge, over all events and DAQ copies."""
        given, _ = self._options(light, options)
        given.update(
            time_range=time_range, time_bins=time_bins, charge_range=charge_range, charge_bins=charge_bins
        )
        return Histograms(
            **self._analyzer.histograms(given),
            time_edges=np.linspace(time_range[0], time_range[1], int(time_bins) + 1),
            charge_edges=None
            if charge_range is None
            else np.linspace(charge_range[0], charge_range[1], int(charge_bins) + 1),
        )

    def densities(
        self,
        observed: Event | Channels,
        light: Light | None = None,
        *,
        time_range: Vector,
        charge_range: Vector | None = None,
        method: Literal["neighbours", "kernel"] = "neighbours",
        time_width: float = 1,
        charge_width: float = 1,
        neighbours: int = 20,
        **options: Unpack[RunOptions],
    ) -> Densities:
        """Estimates each hit channel's PDF at the values that one event has.

        Args:
            time_range: Where the PDFs are normalised.
            charge_range: Without it, they are PDFs of time alone.
            method: "neighbours" grows a bin of `time_width` by `charge_width` until it holds `neighbours`
                readouts. "kernel" sums Gaussians of Silverman's widths, and simulates twice.
        """
        columns = observed_columns(observed, None if charge_range is None else "leave out charge_range")
        given, _ = self._options(light, options)
        given.update(observed=columns, time_range=time_range, charge_range=charge_range, method=method)
        given.update(time_width=time_width, charge_width=charge_width, neighbours=neighbours)
        return Densities(channel=columns["channel"].copy(), **self._analyzer.densities(given))

    def likelihood(
        self,
        observed: Event | Channels,
        light: Light | None = None,
        *,
        time_shift: Array = 0,
        light_yield: Array = 1,
        use_charge: bool = True,
        **options: Unpack[RunOptions],
    ) -> Estimate:
        """The negative log-likelihood of one event, under light that is simulated over many `events`.

        It is weighted by default. For a minimiser, fix the `seed`, which makes the value smoother.

        Args:
            time_shift: Added to every simulated time.
            light_yield: Multiplies all light. With arrays for these two, one simulation gives an array of
                values.
            use_charge: False judges the times alone.
        """
        columns = observed_columns(observed, "give use_charge=False" if use_charge else None)
        shifts, yields = (
            to_host(as_array("time_shift", time_shift)),
            to_host(as_array("light_yield", light_yield)),
        )
        variations = np.stack(np.broadcast_arrays(shifts, yields), axis=-1).astype(np.float64, order="C")
        given, _ = self._options(light, {"weighted": True, **options})
        given.update(observed=columns, variations=variations, use_charge=use_charge)
        found = self._analyzer.likelihood(given)
        return Estimate(*(found[name].reshape(variations.shape[:-1])[()] for name in Estimate._fields))

    def optical_map(
        self,
        flash: Flash | None = None,
        *,
        photons: float,
        grid: tuple[int, int, int] = (10, 10, 10),
        low: Vector | None = None,
        high: Vector | None = None,
        time_bins: int = 32,
        longest_time: float | None = None,
        seed: int | None = None,
    ) -> OpticalMap:
        """Moves a flash to the centre of each voxel of a grid, and counts what each channel sees.

        Args:
            photons: From each voxel.
            grid: The voxels along x, y and z.
            low: The grid's lower corner; by default the scene's. `high` is the upper one.
            longest_time: Where the histograms end; by default twice the scene's diagonal over c.
        """
        given: dict[str, Any] = {"source": source_table(flash or self._source), "seed": self._seed(seed)}
        given.update(
            photons=photons, grid=grid, low=low, high=high, time_bins=time_bins, longest_time=longest_time
        )
        found = self._analyzer.map(given)
        shape = found["shape"]
        x, y, z = map(np.linspace, found["first_centre"], found["last_centre"], shape)
        return OpticalMap(
            (np.asarray(found["hits"]).reshape(shape[:-1]) / float(photons)).astype(np.float32),
            np.asarray(found["time_counts"]).reshape(shape),
            int(photons),
            x,
            y,
            z,
            np.linspace(0, found["longest_time"], shape[-1] + 1),
        )

    @cached_property
    def _analyzer(self) -> _core.Analyzer:
        return _core.Analyzer(self._scene, {"backend": self.backend})

    def _seed(self, seed: int | None) -> int:
        return next(self._seeds) % 2**64 if seed is None else seed

    def _options(self, light: Light | None, options: RunOptions) -> tuple[dict[str, Any], Home]:
        if unknown := options.keys() - RunOptions.__optional_keys__:
            raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
        given, home = light_options(
            self._source if light is None else light, options.get("photons"), options.get("events")
        )
        return {**options, **given, "seed": self._seed(options.get("seed"))}, home
