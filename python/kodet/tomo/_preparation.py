"""From counts to sinograms."""

import operator
import warnings
from typing import Any, Literal, NamedTuple, TypeAlias

from kodet import _arrays, _core
from kodet._arrays import Array, Backend, Shape
from kodet._core import InputError

Values: TypeAlias = Literal["counts", "transmission", "attenuation"]


class Paganin(NamedTuple):
    """What Paganin's phase retrieval needs. The energy is in keV, and the two lengths in mm."""

    delta_over_beta: float
    energy: float
    distance: float
    pixel_size: float


def _frames(stacks: dict[str, Array], frame: Shape) -> list[tuple[Any, bool]]:
    """Those that are given, in one type, each with whether that has 16 bits."""
    arrays = {name: _arrays.as_array(name, stack) for name, stack in stacks.items() if stack is not None}
    for name, array in arrays.items():
        _arrays.require_shape(name, array, frame if array.ndim == 2 else ("frames", *frame))
    short = all(_arrays.dtype_name(array) in ("uint8", "uint16") for array in arrays.values())
    return [
        (_arrays.export(_arrays.cast(array, "uint16" if short else "float32")), short)
        for array in arrays.values()
    ]


def prepare(
    projections: Array,
    flats: Array = None,
    darks: Array = None,
    *,
    values: Values = "counts",
    flats_after: Array = None,
    zingers: float = 0,
    binning: int = 1,
    paganin: Paganin | None = None,
    rings: int = 0,
    backend: Backend | None = None,
) -> Array:
    """Turns projections into sinograms of attenuation, (row, angle, column), of their library and device.

    Dead and blind pixels, and values that are not finite, are filled in from their neighbours. Contiguous
    arrays of uint16 or float32 need no conversion.

    Args:
        projections: (angle, row, column).
        flats: Frames with the beam but no sample, or their mean. Counts need them.
        darks: Frames without the beam, or their mean; 0 by default.
        values: What the projections hold.
        flats_after: Flats from after the scan. The flat then goes linearly from the first to these.
        zingers: Replaces transmissions this far from their neighbours' median; try 0.1.
        binning: Averages this many columns and rows.
        paganin: Retrieves the phase.
        rings: Removes stripes up to this many columns wide; try 5.
        backend: By default the fastest in the build.
    """
    if values == "counts" and flats is None:
        raise InputError("counts need flats; or say with values= that they are transmission or attenuation")
    if values != "counts" and not (flats is None and darks is None and flats_after is None):
        raise InputError("flats and darks go with values='counts'")
    counts = _arrays.as_array("projections", projections)
    _arrays.require_shape("projections", counts, ("angles", "rows", "columns"))
    angles, rows, columns = counts.shape
    if not 1 <= operator.index(binning) <= min(rows, columns):
        raise InputError(f"binning is {binning}, but the frames have {rows} rows of {columns}")
    sinograms = _arrays.home_of(projections).empty((rows // binning, angles, columns // binning))
    options: dict[str, Any] = {
        "projections": _frames({"projections": counts}, (rows, columns)),
        "flats": _frames({"flats": flats, "flats_after": flats_after}, (rows, columns)),
        "darks": _frames({"darks": darks}, (rows, columns)),
        "out": _arrays.export(sinograms, awaited=counts),
    }
    options.update(rows=rows, columns=columns, values=values, interpolate_flats=flats_after is not None)
    options.update(zingers=zingers, binning=binning, paganin=paganin, rings=rings, backend=backend)
    if blind := _core.prepare(options):
        warnings.warn(f"the flat is not above the dark in {blind} pixels, which were filled in", stacklevel=2)
    return sinograms
