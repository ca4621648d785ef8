"""What a simulation gives."""

import operator
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np

from kodet import _core
from kodet._arrays import NUMPY, Array, FilePath, cast, floats, indices, to_host
from kodet._core import InputError
from kodet._scene import Scene
from kodet._table import Table

# Plain integers, since CuPy does not compute with enumerations.
Flag: Any = type("Flag", (), {name: 1 << bit for bit, name in enumerate(_core.flag_names())})
Flag.__doc__ = "The bits of a photon's history, such as `Flag.detected | Flag.scattered`."


class Hits(Table):
    """The detected photons. `time` is that of arrival, and `photon` the photon's number in the run.

    `channel` is -1 where the copy that detected the photon is not read out.
    """

    event: Array
    channel: Array
    time: Array
    wavelength: Array
    weight: Array
    flags: Array
    photon: Array


class Channels(Table):
    """Readouts: one for each event, channel and DAQ copy that has a pulse, in that order.

    `time` is the earliest, smeared; `count` the number of pulses. For a measured event, make your own:
    `Channels(channel=..., time=..., charge=...)`, where the charge may be left out.
    """

    event: Array
    channel: Array
    copy: Array
    time: Array
    charge: Array
    count: Array
    flags: Array


class PhotonStates(Table):
    """Photons as they ended. The three vectors are (N, 3), and `circular` is Stokes V."""

    event: Array
    position: Array
    direction: Array
    polarization: Array
    circular: Array
    time: Array
    wavelength: Array
    weight: Array
    flags: Array
    steps: Array
    channel: Array


class Tracks(PhotonStates):
    """Photons at their start and after each step. `track` is the photon's number in the run."""

    track: Array


@dataclass(frozen=True, eq=False)
class Event:
    """The rows of a `Run` that belong to one event."""

    number: int
    hits: Hits | None
    channels: Channels
    photons: PhotonStates | None
    tracks: Tracks | None


SomeTable = TypeVar("SomeTable", bound=Table)


@dataclass(eq=False)
class Run:
    """The tables of all events together. `run[i]` is one `Event`, and a loop goes through them all.

    Attributes:
        events: How many there are, dark ones included.
        fates: The numbers of photons that were detected, bulk_absorbed, surface_absorbed, escaped and
            unfinished.
        seed: With this as its `seed`, the same call gives the same run.
        photons: None unless they were kept, as are `hits` and `tracks`.
    """

    events: int
    channels: Channels
    fates: dict[str, int] = field(default_factory=dict)
    seed: int | None = None
    hits: Hits | None = None
    photons: PhotonStates | None = None
    tracks: Tracks | None = None
    _numbers: dict[type, Array] = field(default_factory=dict, init=False, repr=False)

    def __len__(self) -> int:
        return self.events

    def __iter__(self) -> Iterator[Event]:
        return (self[number] for number in range(self.events))

    def __getitem__(self, number: int) -> Event:
        if not -self.events <= operator.index(number) < self.events:
            raise IndexError(f"there is no event {number} among {self.events}")
        number %= self.events
        return Event(
            number,
            None if self.hits is None else self._rows(self.hits, number),
            self._rows(self.channels, number),
            None if self.photons is None else self._rows(self.photons, number),
            None if self.tracks is None else self._rows(self.tracks, number),
        )

    def _rows(self, table: SomeTable, event: int) -> SomeTable:
        if type(table) not in self._numbers:
            self._numbers[type(table)] = cast(to_host(table["event"]), "int32")
        first, end = self._numbers[type(table)].searchsorted(np.array([event - 1, event], np.int32), "right")
        rows: SomeTable = table[int(first) : int(end)]
        return rows


def read_events(path: FilePath, scene: Scene) -> Run:
    """Reads the channels of an event file, or a table of event, channel, time and perhaps charge.

    Of several DAQ copies it takes the first. For an event file's other groups, use h5py.
    """
    found = _core.read_events(scene._compiled(), {"path": path})
    return Run(found["events"], Channels._adopt(found["channels"], NUMPY))


def observed_columns(observed: Event | Channels, needs_charge: str | None = None) -> dict[str, Any]:
    """One event's first DAQ copy, for the compiled module. `needs_charge` says how to do without charges."""
    channels = observed.channels if isinstance(observed, Event) else observed
    if not isinstance(channels, Table) or "channel" not in channels or "time" not in channels:
        raise TypeError("give one event, such as run[0], or Channels(channel=..., time=...)")
    if needs_charge and "charge" not in channels:
        raise InputError(f"the event has no charges; {needs_charge}")
    given = {
        name: to_host(channels[name])
        for name in ("event", "copy", "channel", "time", "charge")
        if name in channels
    }
    if "event" in given and (given["event"] != given["event"][:1]).any():
        raise InputError("the channels are of several events; give one, such as run[0]")
    if "copy" in given and given["copy"].any():
        rows = given["copy"] == given["copy"].min()
        given = {name: column[rows] for name, column in given.items()}
    columns = {"channel": indices("channel", given["channel"], ("N",), may_be_empty=True)}
    for name in {"time", "charge"} & given.keys():
        columns[name] = floats(name, given[name], ("N",), may_be_empty=True)
    return columns
