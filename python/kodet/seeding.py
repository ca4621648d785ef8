"""Track seeds among space points, as ACTS finds them (docs/seeding.md)."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kodet import _arrays, _core
from kodet._arrays import Array, Backend, FilePath, Home, Library
from kodet._table import Table

__all__ = [
    "Counts",
    "Dublets",
    "Event",
    "Middles",
    "Pairs",
    "Performance",
    "Result",
    "Seeder",
    "Seeds",
    "count_dublets",
    "generate_event",
    "measure_performance",
    "read_points",
]


class Seeds(Table):
    """Triplets of points, by their rows in the input, with their quality and their helix."""

    bottom: Array
    middle: Array
    top: Array
    quality: Array
    z_vertex: Array
    pt: Array
    charge: Array
    eta: Array
    phi: Array
    d0: Array
    z0: Array


class Middles(Table):
    """Each middle point, by its row in the input, and its numbers of bottom and top dublets."""

    middle: Array
    bottoms: Array
    tops: Array


class Pairs(Table):
    """Dublets, as the rows of two points in the input: middle by middle, and then by rising slope."""

    middle: Array
    partner: Array


@dataclass(frozen=True)
class Counts:
    """Sums and maxima over the middle points. A candidate is a pair of one middle's bottom and top dublets.

    Attributes:
        points: Those inside the grid; None from `count_dublets`.
    """

    middles: int
    bottoms: int
    tops: int
    candidates: int
    most_bottoms: int
    most_tops: int
    most_candidates: int
    points: int | None = None


@dataclass(frozen=True, eq=False)
class Result:
    """What `Seeder.find` gives.

    Attributes:
        event_starts: Each event's first seed, and then the number of seeds.
    """

    seeds: Seeds
    event_starts: NDArray[np.int64]
    counts: Counts


@dataclass(frozen=True, eq=False)
class Dublets:
    """What `Seeder.dublets` gives. A middle point that can have no triplet has none on either side."""

    middles: Middles
    bottoms: Pairs
    tops: Pairs
    counts: Counts


@dataclass(frozen=True, eq=False)
class Event:
    """Space points, with their truth where it is known.

    Attributes:
        points: (N, 5): x, y, z, var_r and var_z.
        particle_ids: Of each point, with 0 for noise.
        rows: Each point's row in its file. Of a TrackML file, only the pixel hits are kept.
    """

    points: NDArray[np.float32]
    particle_ids: NDArray[np.uint64] | None = None
    rows: NDArray[np.int64] | None = None


@dataclass(frozen=True)
class Performance:
    """A seed is fake unless its three points are of one particle.

    Attributes:
        particles: Those with three points or more.
        found: Those of them that have a true seed.
    """

    seeds: int
    fakes: int
    particles: int
    found: int


class Seeder:
    """Finds seeds with one set of cuts. Keep it: it reuses its memory from one call to the next.

    Its methods take `points`, (N, 5): x, y and z in mm, then var_r and var_z in mm^2. A contiguous array of
    float32 is read where it is, on the host or the GPU. For many events in one call, put their points end to
    end, and give as `event_starts` each one's first row, and then the number of points. Results are of the
    points' library and device, unless `arrays` names another.

    Args:
        cuts: A TOML file of cuts, or a dictionary of them (docs/seeding-cuts.md).
        backend: By default the fastest in the build.
        more_cuts: These take the place of the others, as in `Seeder(minPt=500, bFieldInZ=2)`.
    """

    def __init__(
        self,
        cuts: FilePath | Mapping[str, Any] | None = None,
        *,
        backend: Backend | None = None,
        **more_cuts: Any,
    ) -> None:
        if cuts is not None and not isinstance(cuts, Mapping):
            if not more_cuts:
                _core.check_cuts({"path": cuts})
            cuts = _core.load_tree({"path": cuts})
        self._seeder = _core.Seeder(
            {"cuts": _arrays.plain("cuts", {**(cuts or {}), **more_cuts}), "backend": backend}
        )
        self.backend = self._seeder.backend()

    def find(self, points: Array, event_starts: Array = None, *, arrays: Library | None = None) -> Result:
        """Finds the seeds, and the helix of each."""
        options, home = self._options(points, event_starts, arrays)
        found = self._seeder.find(options)
        return Result(Seeds._adopt(found["seeds"], home), found["event_starts"], Counts(**found["counts"]))

    def dublets(self, points: Array, event_starts: Array = None, *, arrays: Library | None = None) -> Dublets:
        """Lists the pairs of a middle point and a point inside or outside it that pass the cuts."""
        options, home = self._options(points, event_starts, arrays)
        found = self._seeder.dublets(options)
        bottoms, tops = (Pairs._adopt(found[side], home) for side in ("bottoms", "tops"))
        return Dublets(Middles._adopt(found["middles"], home), bottoms, tops, Counts(**found["counts"]))

    def count(self, points: Array, event_starts: Array = None) -> Counts:
        """Only counts the dublets and the triplet candidates, which tells what the cuts will cost."""
        return Counts(**self._seeder.count(self._options(points, event_starts, None)[0])["counts"])

    def _options(
        self, points: Array, event_starts: Array, arrays: Library | None
    ) -> tuple[dict[str, Any], Home]:
        home = _arrays.result_home(arrays, _arrays.home_of(points), self.backend)
        options = {
            "points": _arrays.export(_arrays.floats("points", points, ("N", 5))),
            "on_gpu": home.on_gpu,
        }
        if event_starts is not None:
            options["event_starts"] = _arrays.to_host(
                _arrays.indices("event_starts", event_starts, ("events + 1",))
            )
        return options, home


def count_dublets(bottoms: Array, tops: Array, *, backend: Backend | None = None) -> Counts:
    """Reduces each middle point's numbers of dublets, in 64 bits; by default where the arrays are."""
    lower = _arrays.indices("bottoms", bottoms, ("middles",))
    upper = _arrays.indices("tops", tops, (len(lower),))
    options = {"bottoms": _arrays.export(lower), "tops": _arrays.export(upper), "backend": backend}
    return Counts(middles=len(lower), **_core.count_dublets(options))


def read_points(path: FilePath, *, truth: FilePath | None = None) -> Event:
    """Reads a table of space points, or the pixel hits of a TrackML file and perhaps its truth file."""
    return Event(**_core.read_points({"path": path, "truth": truth}))


def generate_event(
    tracks: int = 1000, *, seed: int = 0, field: float = 2, noise_per_track: float = 0.5
) -> Event:
    """Makes an event in a toy pixel detector of four cylinders and fourteen discs."""
    return Event(
        **_core.generate_event(
            {"tracks": tracks, "seed": seed, "field": field, "noise_per_track": noise_per_track}
        )
    )


def measure_performance(seeds: Seeds, particle_ids: Array) -> Performance:
    """Holds seeds against the particle of each point, with 0 for noise."""
    ids = _arrays.to_host(_arrays.as_array("particle_ids", particle_ids))
    if ids.dtype.kind not in "iu":
        raise TypeError(f"particle_ids needs integers, not {ids.dtype}")
    _arrays.require_shape("particle_ids", ids, ("N",))
    triplets = np.column_stack([_arrays.to_host(seeds[name]) for name in ("bottom", "middle", "top")])
    options = {
        "triplets": _arrays.indices("seeds", triplets, ("N", 3), may_be_empty=True),
        "particle_ids": _arrays.cast(ids, "uint64"),
    }
    return Performance(**_core.measure_performance(options))
