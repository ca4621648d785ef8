"""Between sinograms and slices."""

import warnings
from collections.abc import Callable
from typing import Any, Literal, TypeAlias

import numpy as np

from kodet import _arrays, _core
from kodet._arrays import Array, Backend
from kodet._core import InputError

Method: TypeAlias = Literal["exact", "fast", "sirt", "cgls"]
Filter: TypeAlias = Literal["ramp", "shepp-logan", "hann", "hamming", "parzen"]

CENTER_ROWS = 8


def _geometry(angles: Array, shifts: Array, count: int | str = "angles") -> dict[str, Any]:
    radians = _arrays.to_host(_arrays.floats("angles", angles, (count,), "float64"))
    if np.isfinite(radians).all() and np.ptp(radians) > 4 * np.pi + 1:
        warnings.warn(
            "the angles span more than two turns; they are taken as radians, not degrees", stacklevel=3
        )
    if shifts is not None:
        shifts = _arrays.to_host(_arrays.floats("shifts", shifts, (len(radians),), "float64"))
    return {"angles": radians, "shifts": shifts}


def _stack(name: str, value: Array) -> Array:
    array = _arrays.as_array(name, value)
    _arrays.require_shape(
        name, array, ("angles", "columns") if array.ndim == 2 else ("rows", "angles", "columns")
    )
    return array[None] if array.ndim == 2 else array


class Reconstructor:
    """A geometry and a method. Keep it for many calls: it reuses its plans and memory.

    Its methods take one image or a stack, and return float32 of the same library and device. Contiguous
    float32 is read where it is. `out` is such an array to write to, on the host or the GPU.

    Args:
        angles: Of the projections, in radians, in any order.
        columns: Of the detector.
        center: The axis's column, where 0 is the middle of the first.
        method: "exact" is filtered back-projection, and "fast" the same by Fourier gridding.
        filter: For those two.
        iterations: For "sirt" (200 by default) and "cgls" (20).
        shifts: Of the axis in each projection, in pixels.
        half_acquisition: For a full turn with the axis near one side.
        region: x, y, width and height of the part of each slice to make.
        backend: By default the fastest in the build.

    Attributes:
        slice_shape: The rows and columns of a slice, or of its region.
    """

    def __init__(
        self,
        angles: Array,
        columns: int,
        center: float,
        *,
        method: Method = "exact",
        filter: Filter = "ramp",
        iterations: int | None = None,
        shifts: Array = None,
        half_acquisition: bool = False,
        region: tuple[int, int, int, int] | None = None,
        backend: Backend | None = None,
    ) -> None:
        if center is None:
            raise TypeError("center needs a number; find_center gives one")
        options = _geometry(angles, shifts)
        options.update(columns=columns, center=center, half_acquisition=half_acquisition, region=region)
        options.update(method=method, filter=filter, iterations=iterations, backend=backend)
        self._compiled = _core.Reconstructor(options)
        self._sinogram_shape = (len(options["angles"]), int(columns))
        self.slice_shape = self._compiled.slice_shape()
        self.backend = self._compiled.backend()

    def reconstruct(self, sinograms: Array, *, out: Array = None) -> Array:
        """From attenuation as (row, angle, column) to attenuation per pixel as (row, y, x)."""
        return _apply(
            self._compiled.reconstruct, "sinograms", sinograms, self._sinogram_shape, self.slice_shape, out
        )

    def project(self, slices: Array, *, out: Array = None) -> Array:
        """The sinograms of slices."""
        return _apply(self._compiled.project, "slices", slices, self.slice_shape, self._sinogram_shape, out)

    def backproject(self, sinograms: Array, *, out: Array = None) -> Array:
        """The exact transpose of `project`: no filter and no weights."""
        return _apply(
            self._compiled.backproject, "sinograms", sinograms, self._sinogram_shape, self.slice_shape, out
        )


def _apply(
    operation: Callable[[Any, Any], None],
    name: str,
    value: Array,
    image: tuple[int, int],
    made: tuple[int, int],
    out: Array,
) -> Array:
    array = _arrays.as_array(name, value)
    _arrays.require_shape(name, array, image if array.ndim == 2 else ("rows", *image))
    array = _arrays.cast(array, "float32")
    shape = (*array.shape[:-2], *made)
    if out is None:
        out = _arrays.home_of(value).empty(shape)
    elif not hasattr(out, "__dlpack__") or tuple(out.shape) != shape or _arrays.dtype_name(out) != "float32":
        raise InputError(f"out must be an array of float32 with the shape {shape}")
    operation(_arrays.export(array), _arrays.export(out, awaited=array))
    return out


def find_center(sinograms: Array, angles: Array, *, shifts: Array = None) -> float:
    """Finds the axis's column from the mean of the middle rows, and warns if it is unsure."""
    stack = _stack("sinograms", sinograms)
    first = max((len(stack) - CENTER_ROWS) // 2, 0)
    band = _arrays.cast(stack[first : first + CENTER_ROWS], "float32")
    options = _geometry(angles, shifts, stack.shape[1])
    mean = _arrays.to_host(band.mean(0))
    if not np.isfinite(mean).all():
        place = np.argwhere(~np.isfinite(mean))[0].tolist()
        raise InputError(f"the middle rows' mean at {place} is not a finite 32-bit float")
    center, doubt = _core.find_center({**options, "columns": stack.shape[2], "sinograms": mean})
    if doubt:
        warnings.warn(f"unsure of the centre, {center}: {doubt}", stacklevel=2)
    return center


def reconstruct(sinograms: Array, angles: Array, center: float | None = None, **options: Any) -> Array:
    """Turns sinograms, (row, angle, column), or one of them into slices of their library and device.

    Args:
        center: By default what `find_center` gives.
        options: Those of `Reconstructor`, such as `method="fast"`.
    """
    stack = _stack("sinograms", sinograms)
    _arrays.require_shape("angles", _arrays.as_array("angles", angles), (stack.shape[1],))
    if center is None:
        center = find_center(stack, angles, shifts=options.get("shifts"))
    return Reconstructor(angles, stack.shape[2], center, **options).reconstruct(sinograms)
