"""Where photons come from."""

from dataclasses import KW_ONLY, dataclass
from importlib import import_module
from typing import Any, TypeAlias

from kodet import _arrays
from kodet._arrays import NUMPY, Array, Home, Shape, Vector
from kodet._core import InputError


@dataclass(frozen=True, kw_only=True)
class Flash:
    """Light from one point at one time, which is made on the back end.

    Attributes:
        wavelength: One number, or the two ends of a uniform range.
        direction: That of a beam; isotropic without it.
        polarization: Random without it.
    """

    wavelength: float | Vector
    position: Vector = (0, 0, 0)
    time: float = 0
    direction: Vector | None = None
    polarization: Vector | None = None

    def _table(self) -> Any:
        return _arrays.plain(
            "source", {"kind": "isotropic" if self.direction is None else "beam", **vars(self)}
        )


@dataclass(frozen=True, kw_only=True)
class Track:
    """A charged particle on a straight line, with its Cherenkov and scintillation light.

    Attributes:
        position: Its start.
        beta: Its speed over c.
        energy_loss: In MeV/mm; only scintillation needs it.
        wavelength: The range of its Cherenkov light; by default that of the material's index.
    """

    direction: Vector
    length: float
    position: Vector = (0, 0, 0)
    time: float = 0
    beta: float = 1
    charge: float = 1
    energy_loss: float = 0
    wavelength: Vector | None = None

    def _table(self) -> Any:
        return _arrays.plain("source", {"kind": "track", **vars(self)})


def source_from_table(table: dict[str, Any]) -> Flash | Track:
    keys = {key: value for key, value in table.items() if key != "kind"}
    return Track(**keys) if table["kind"].lower() == "track" else Flash(**keys)


def _columns(
    light: object, entries: dict[str, Shape], required: tuple[str, ...], home: Home
) -> dict[str, Array]:
    """The arrays of one length in `home`. `entries` holds the shape of one row of each."""
    given = {
        name: _arrays.as_array(name, value)
        for name in entries
        if (value := getattr(light, name)) is not None or name in required
    }
    rows = next((len(array) for name, array in given.items() if array.ndim > len(entries[name])), 1)
    for name, array in given.items():
        if not home.on_gpu:
            array = _arrays.to_host(array)
        elif not _arrays.home_of(array).on_gpu:
            array = home.move(_arrays.cast(array, "float64"))
        if tuple(array.shape) == entries[name]:
            library = import_module(_arrays.home_of(array).library)
            array = library.broadcast_to(array, (rows, *entries[name]))
        _arrays.require_shape(name, array, (rows, *entries[name]))
        given[name] = _arrays.indices(name, array, (rows,)) if name == "event" else array
    return given


@dataclass(frozen=True, eq=False)
class Photons:
    """Your own photons. Each array has a row for each photon, or is one value or vector for them all.

    Contiguous arrays of float32 are read where they are, on the host or the GPU; others are converted.

    Attributes:
        position: (N, 3). Float64 is read where it is too, and keeps its precision.
        direction: (N, 3), of any length but 0.
        wavelength: (N,).
        polarization: (N, 3); random by default.
        time: (N,), from the event's start; 0 by default.
        weight: (N,); 1 by default.
        event: (N,) whole numbers that do not fall; 0 by default.
    """

    position: Array
    direction: Array
    wavelength: Array
    _: KW_ONLY
    polarization: Array = None
    time: Array = None
    weight: Array = None
    event: Array = None

    def _options(self, home: Home) -> dict[str, Any]:
        vectors: dict[str, Shape] = dict.fromkeys(("position", "direction", "polarization"), (3,))
        numbers: dict[str, Shape] = dict.fromkeys(("wavelength", "time", "weight", "event"), ())
        arrays = _columns(self, vectors | numbers, ("position", "direction", "wavelength"), home)
        events = arrays.get("event", (0,))
        options: dict[str, Any] = {"first_event": int(events[0]), "last_event": int(events[-1])}
        if options["last_event"] < options["first_event"]:
            raise InputError("the events fall; sort the photons by event")
        if _arrays.dtype_name(arrays["position"]) != "float32":
            arrays["precise_position"] = arrays.pop("position")
        for name, array in arrays.items():
            dtype = {"precise_position": "float64", "event": "int32"}.get(name, "float32")
            options[name] = _arrays.export(_arrays.cast(array, dtype))
        return {"photon_arrays": options}


@dataclass(frozen=True, eq=False)
class Steps:
    """Particles' steps, as from Geant4, whose light is made on the back end.

    Each array has a row for each step, or is one value or vector for them all. They go by way of the host.

    Attributes:
        start: (N, 3).
        end: (N, 3).
        time: (N,), at the start.
        beta: (N,), the mean speed over c.
        charge: (N,), in e, for Cherenkov light.
        energy: (N,), deposited, for scintillation. At least one of these two is needed.
        event: (N,) whole numbers that do not fall; 0 by default.
        cherenkov_range: The shortest and longest wavelength; by default those of the material's index.
    """

    start: Array
    end: Array
    _: KW_ONLY
    time: Array
    beta: Array
    charge: Array = None
    energy: Array = None
    event: Array = None
    cherenkov_range: Vector | None = None

    def _options(self, home: Home) -> dict[str, Any]:
        if self.charge is None and self.energy is None:
            raise InputError("steps make no light without a charge or an energy")
        vectors: dict[str, Shape] = dict.fromkeys(("start", "end"), (3,))
        numbers: dict[str, Shape] = dict.fromkeys(("time", "beta", "charge", "energy", "event"), ())
        options: dict[str, Any] = {"cherenkov_range": self.cherenkov_range}
        for name, array in _columns(self, vectors | numbers, ("start", "end", "time", "beta"), NUMPY).items():
            dtype = {"start": "float64", "end": "float64", "event": "int32"}.get(name, "float32")
            options[name] = _arrays.cast(array, dtype)
        return {"steps": options}


Light: TypeAlias = Flash | Track | Photons | Steps


def source_table(source: object) -> Any:
    if source is None:
        raise InputError("the scene has no source; give the light")
    if not isinstance(source, Flash | Track):
        raise TypeError(f"the light cannot be a {type(source).__name__}")
    return source._table()


def light_options(
    light: Light | None, photons: float | None, events: float | None
) -> tuple[dict[str, Any], Home]:
    """What the compiled module needs to know of the light, and where its arrays are."""
    if not isinstance(light, Photons | Steps):
        return {"source": source_table(light), "photons": photons, "events": events}, NUMPY
    if photons is not None or events is not None:
        raise InputError(
            f"photons and events go with a Flash or a Track; {type(light).__name__} have their own"
        )
    home = _arrays.common_home(vars(light).values())
    return light._options(home), home
