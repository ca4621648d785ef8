"""Scans in files (docs/tomography-files.md)."""

import os
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias, TypedDict, Unpack

import numpy as np
from numpy.typing import NDArray

from kodet import _core
from kodet._arrays import Backend, FilePath, Vector
from kodet._core import InputError
from kodet.tomo._preparation import Paganin, Values
from kodet.tomo._reconstruction import Filter, Method

Files: TypeAlias = FilePath | Sequence[FilePath]


class ScanOptions(TypedDict, total=False):
    """Where the parts of a scan are; see `read_scan`."""

    rows: tuple[int, int]
    entry: str
    flats: Files
    darks: Files
    values: Values
    angles: FilePath
    angle_range: float
    angle_unit: Literal["degrees", "radians"]


@dataclass(frozen=True, eq=False)
class Scan:
    """Frames as (frame, row, column), in uint16 or float32, and their angles in radians."""

    projections: NDArray[Any]
    angles: NDArray[np.float64]
    flats: NDArray[Any] | None = None
    darks: NDArray[Any] | None = None


@dataclass(frozen=True)
class Volume:
    """What `reconstruct_file` wrote.

    Attributes:
        center: In the detector's columns, before binning.
        center_sure: False for a centre that was found with doubts.
    """

    shape: tuple[int, int, int]
    center: float
    center_sure: bool


def _paths(files: Files) -> list[FilePath]:
    return [files] if isinstance(files, str | os.PathLike) else list(files)


def _scan_options(scan: Files, options: ScanOptions) -> dict[str, Any]:
    if unknown := options.keys() - ScanOptions.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    given: dict[str, Any] = {**options, "scan": _paths(scan)}
    if options.get("flats") is not None:
        given["flats"] = [_paths(options["flats"])]
    if options.get("darks") is not None:
        given["darks"] = _paths(options["darks"])
    return given


def _warn_of_notes(found: dict[str, Any]) -> None:
    for note in found.pop("notes"):
        warnings.warn(note, stacklevel=3)


def read_scan(scan: Files, **options: Unpack[ScanOptions]) -> Scan:
    """Reads a scan into NumPy arrays. What had to be assumed comes as warnings.

    Args:
        scan: An HDF5 or NeXus file, a PyHST .par file, or TIFF or EDF files, their folder or a pattern.
        rows: The first detector row, and the one after the last; by default all.
        entry: The group to read, in an HDF5 file with several scans.
        flats: TIFF or EDF files, in place of the scan's own, as are `darks`.
        values: "transmission" or "attenuation", for projections that need no flats.
        angles: A text file, or a dataset of the scan, in place of its own angles.
        angle_range: Instead, the degrees turned, to one step after the last projection.
        angle_unit: Of stored angles, whatever the file says.
    """
    found = _core.read_scan(_scan_options(scan, options))
    _warn_of_notes(found)
    angles, frame_shape = found.pop("angles"), found.pop("frame_shape")
    return Scan(
        angles=angles,
        **{name: np.asarray(samples).reshape(-1, *frame_shape) for name, samples in found.items()},
    )


def reconstruct_file(
    scan: Files,
    output: FilePath,
    *,
    center: float | None = None,
    sweep: Vector | None = None,
    method: Method | None = None,
    filter: Filter | None = None,
    iterations: int | None = None,
    shifts: Vector | None = None,
    half_acquisition: bool | None = None,
    region: tuple[int, int, int, int] | None = None,
    interpolate_flats: bool | None = None,
    zingers: float | None = None,
    binning: int | None = None,
    paganin: Paganin | None = None,
    rings: int | None = None,
    pixel_size: float | None = None,
    preview: FilePath | None = None,
    memory: float | None = None,
    backend: Backend | None = None,
    **options: Unpack[ScanOptions],
) -> Volume:
    """Does what `kodet reconstruct` does: it reads, computes and writes at once, in bounded memory.

    It takes the options of `read_scan`, `prepare` and `Reconstructor`. Those left out keep their defaults,
    or their values in a .par file. The output appears whole or not at all.

    Args:
        output: A .h5, .tif or .vol volume, or a .png of the middle slice.
        center: Before binning; it is found by default.
        sweep: Trial centres instead, for each of which the middle row's slice is written.
        interpolate_flats: Goes linearly from one flat series to the next, instead of averaging them.
        pixel_size: In mm, to be recorded in the output.
        preview: Also writes the middle slice to this PNG file.
        memory: The cap on the buffers, in bytes; by default half of the machine's memory.
    """
    if sweep is not None and (center is not None or len(sweep) == 0):
        raise InputError("a sweep needs one trial centre or more, and no center")
    given = _scan_options(scan, options)
    given.update(output=output, preview=preview, memory=memory, backend=backend, pixel_size=pixel_size)
    given.update(center=center, sweep=sweep, shifts=shifts, half_acquisition=half_acquisition, region=region)
    given.update(method=method, filter=filter, iterations=iterations, interpolate_flats=interpolate_flats)
    given.update(zingers=zingers, binning=binning, paganin=paganin, rings=rings)
    found = _core.reconstruct_file(given)
    _warn_of_notes(found)
    return Volume(**found)
