"""Arrays of NumPy, CuPy and PyTorch on their way to the compiled module and back."""

import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Any, Literal, TypeAlias

import numpy as np

from kodet import _core
from kodet._core import InputError

Array: TypeAlias = Any
"""An array of NumPy, CuPy or PyTorch. As an argument, also whatever NumPy can make one from."""

Library: TypeAlias = Literal["numpy", "cupy", "torch"]
Backend: TypeAlias = Literal["cuda", "openmp"]
FilePath: TypeAlias = str | os.PathLike[str]
Vector: TypeAlias = Sequence[float] | np.ndarray[Any, Any]
Shape: TypeAlias = tuple[int | str, ...]
"""A string names an axis of any length."""

NO_WAIT = -1
"""In place of a stream, for DLPack."""


@dataclass(frozen=True)
class Home:
    """The library and the device that an array belongs to."""

    library: Library = "numpy"
    on_gpu: bool = False

    def adopt(self, exported: Any) -> Array:
        """An array that shares the memory of a DLPack array on this device."""
        if self.library == "numpy":
            return np.asarray(exported)
        return import_module(self.library).from_dlpack(exported)

    def empty(self, shape: tuple[int, ...]) -> Array:
        library = sys.modules[self.library]
        if self.library == "torch":
            return library.empty(shape, dtype=library.float32, device=self._torch_device())
        return library.empty(shape, "float32")

    def move(self, array: Array) -> Array:
        """A NumPy array as one of this home."""
        if self.library == "torch":
            return import_module("torch").tensor(array, device=self._torch_device())
        return import_module(self.library).asarray(array)

    def _torch_device(self) -> str:
        return f"cuda:{_core.gpu_and_stream()[0]}" if self.on_gpu else "cpu"


NUMPY = Home()
CUPY = Home("cupy", True)
TORCH = {on_gpu: Home("torch", on_gpu) for on_gpu in (False, True)}


def home_of(value: object) -> Home:
    if type(value) is np.ndarray:
        return NUMPY
    if (torch := sys.modules.get("torch")) and isinstance(value, torch.Tensor):
        return TORCH[value.is_cuda]
    if (cupy := sys.modules.get("cupy")) and isinstance(value, cupy.ndarray):
        return CUPY
    return NUMPY


def common_home(values: Iterable[object]) -> Home:
    """That of the first array on the GPU, or else of the first tensor."""
    return max(map(home_of, values), key=lambda home: (home.on_gpu, home != NUMPY), default=NUMPY)


def result_home(wanted: Library | None, given: Home, backend: str) -> Home:
    """Results are like the input, unless a library is named; its tensors are then where the back end is."""
    if wanted is None:
        return given
    if wanted not in ("numpy", "cupy", "torch"):
        raise InputError(f"arrays is {wanted!r}, which is none of numpy, cupy, torch")
    import_module(wanted)
    return Home(wanted, wanted == "cupy" or (wanted == "torch" and backend == "cuda"))


def dtype_name(array: Array) -> str:
    if isinstance(array.dtype, np.dtype):
        return str(array.dtype.type.__name__)
    return str(array.dtype).removeprefix("torch.")


def as_array(name: str, value: object) -> Array:
    """An array of real numbers, of any type and layout: CuPy's or PyTorch's on the GPU, or else NumPy's."""
    array: Array = value
    home = home_of(value)
    if home.library == "torch":
        array = array.detach().resolve_conj().resolve_neg()
        if array.is_floating_point() and array.element_size() < 4:
            array = array.float()
        if not home.on_gpu:
            array = array.numpy()
        elif array.is_complex():
            raise TypeError(f"{name} needs real numbers, not {array.dtype}")
        else:
            return array
    elif home.library == "numpy" and type(value) is not np.ndarray:
        if hasattr(value, "mask") and np.ma.is_masked(value):
            raise InputError(f"{name} has masked values; fill them in or leave them out")
        try:
            only_dlpack = hasattr(value, "__dlpack__") and not hasattr(value, "__array__")
            array = np.from_dlpack(array) if only_dlpack else np.asarray(value)
        except ValueError as error:
            raise InputError(f"{name} is no array: {error}") from None
    if array.dtype.kind not in "buif":
        raise TypeError(f"{name} needs real numbers, not {array.dtype}")
    return array


def to_host(array: Array) -> Array:
    home = home_of(array)
    if home.library == "torch":
        return array.detach().cpu().numpy()
    return array.get() if home.library == "cupy" else array


def require_shape(name: str, array: Array, shape: Shape, may_be_empty: bool = False) -> None:
    found = tuple(array.shape)
    fits = len(found) == len(shape)
    for wanted, length in zip(shape, found, strict=False):
        fits = fits and (wanted == length or isinstance(wanted, str))
    if not fits:
        raise InputError(f"{name} has the shape {found}; expected ({', '.join(map(str, shape))})")
    if 0 in found and not may_be_empty:
        raise InputError(f"{name} is empty")


def cast(array: Array, dtype: str) -> Array:
    """The array itself if it is contiguous and of this type, and otherwise such a copy on its device."""
    home = home_of(array)
    if home.library == "torch":
        return array.to(getattr(sys.modules["torch"], dtype)).contiguous()
    if home.library == "cupy":
        return sys.modules["cupy"].ascontiguousarray(array, dtype)
    if array.dtype == dtype and array.flags.c_contiguous and array.flags.aligned:
        return array
    # What overflows becomes infinite, and is then refused as such.
    with np.errstate(over="ignore", invalid="ignore"):
        return np.array(array, dtype, order="C")


def floats(
    name: str, value: object, shape: Shape, dtype: str = "float32", may_be_empty: bool = False
) -> Array:
    array = as_array(name, value)
    require_shape(name, array, shape, may_be_empty)
    return cast(array, dtype)


def indices(name: str, value: object, shape: Shape, may_be_empty: bool = False) -> Array:
    """As int32. Whatever that would change is refused."""
    array = as_array(name, value)
    require_shape(name, array, shape, may_be_empty)
    if 0 in array.shape:
        return cast(array, "int32")
    exact = array if dtype_name(array).startswith("int") else cast(array, "float64")
    result = cast(exact, "int32")
    if bool(result.min() < 0) or (dtype_name(exact) != "int32" and bool((result != exact).any())):
        raise InputError(f"{name} needs whole numbers from 0 to {2**31 - 1}")
    return result


def export(array: Array, awaited: Array = None) -> Any:
    """For the compiled module. kodet's stream waits for whatever the array's own has yet to do to it.

    A library's arrays share its current stream, so none need wait again after `awaited`, if that was exported
    since the array was last used.
    """
    home = home_of(array)
    if home.on_gpu:
        return array.__dlpack__(stream=NO_WAIT if home is home_of(awaited) else _core.gpu_and_stream()[1])
    return array.numpy() if home.library == "torch" else array


def plain(name: str, value: Any) -> Any:
    """A copy made of dictionaries, lists, strings and numbers, without the keys whose value is None."""
    if isinstance(value, Mapping):
        return {key: plain(f"{name}.{key}", item) for key, item in value.items() if item is not None}
    if isinstance(value, list | tuple | range):
        return [plain(name, item) for item in value]
    if isinstance(value, str | int | float):
        return value
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return as_array(name, value).tolist()
