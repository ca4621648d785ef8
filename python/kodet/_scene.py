"""Detectors, from files or from arrays."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kodet import _core
from kodet._arrays import Array, FilePath, as_array, floats, indices, plain, require_shape, to_host
from kodet._core import InputError
from kodet._light import Flash, Track, source_from_table


class Scene:
    """A detector: materials, surfaces, solids, their placed copies, the DAQ and perhaps a source.

    The keyword arguments of its methods are the keys of a scene file (docs/scenes.md), and go to the same
    reader. A spectrum is a number, an array of (wavelength, value) rows or the path of a table. The scene is
    checked when it is first used, and later changes do not reach what has been made from it.

    Args:
        world: The material outside every solid.
    """

    def __init__(self, world: str) -> None:
        self._tree: dict[str, Any] = {"world": world, "materials": {}, "solids": {}, "place": []}
        self._origin = Path.cwd() / "<scene>"
        self._meshes: list[dict[str, Any]] = []
        self._transforms: list[dict[str, Any]] = []
        self._built: _core.Scene | None = None

    def set_material(self, name: str, /, **keys: Any) -> None:
        """Adds a material, or changes these keys of it; None removes a key.

        Example:
            scene.set_material("water", refractive_index=1.33, absorption_length=[(300, 2e4), (600, 4e3)])
        """
        self._update(("materials", name), keys)

    def set_surface(self, name: str, /, **keys: Any) -> None:
        """Adds a surface, or changes these keys of it; None removes a key.

        Example:
            scene.set_surface("cathode", detect=0.3, absorb=0.7)
        """
        self._update(("surfaces", name), keys)

    def set_volume(self, name: str, /, **keys: Any) -> None:
        """Adds a volume, which chooses its parts' surfaces as in Geant4, or changes these keys of it."""
        self._update(("volumes", name), keys)

    def set_daq(self, **keys: Any) -> None:
        """Changes these keys of the electronics, such as `time_sigma` and `charge_sigma`."""
        self._update(("daq",), keys)

    def add_part(
        self,
        solid: str,
        /,
        *,
        inside: str,
        outside: str,
        vertices: Array = None,
        triangles: Array = None,
        **keys: Any,
    ) -> None:
        """Adds a mesh to a solid, and makes the solid if it is new.

        Args:
            solid: The solid's name.
            inside: The material behind the faces, which look outward when seen counter-clockwise.
            outside: The material in front of them.
            vertices: (N, 3), in mm.
            triangles: (M, 3) indices of vertices.
            keys: In place of the two arrays, `mesh=FILE`, or `shape="sphere"` and its like with their
                sizes. Optionally `surface` and `color`.
        """
        part = plain(solid, {"inside": inside, "outside": outside, **keys})
        mesh = None
        if vertices is not None or triangles is not None:
            if vertices is None or triangles is None or "shape" in part or "mesh" in part:
                raise InputError("a part takes vertices and triangles, or a shape, or a mesh file")
            mesh = {
                "vertices": to_host(floats("vertices", vertices, ("N", 3))).copy(),
                "triangles": to_host(indices("triangles", triangles, ("M", 3))).copy(),
            }
            part |= {"shape": "box", "size": [1, 1, 1]}
        parts = self._tree["solids"].setdefault(solid, {"parts": []})["parts"]
        if mesh:
            self._meshes.append({"solid": solid, "part": len(parts), **mesh})
        parts.append(part)
        self._built = None

    def place(
        self,
        solid: str,
        /,
        position: Array = (0, 0, 0),
        rotation: Array = None,
        *,
        channels: bool = False,
        **keys: Any,
    ) -> None:
        """Places copies of a solid, at world = rotation @ local + position.

        Args:
            solid: The solid's name.
            position: (3,) for one copy, or (N, 3).
            rotation: (3, 3) for all copies, or (N, 3, 3). It may mirror, but not scale.
            channels: Makes each copy a readout channel. They are numbered in the order of placing.
            keys: Further keys of `[[place]]`, such as `transforms=FILE` in place of the arrays, or
                `report_to`, which may be an array.
        """
        entry = plain("place", {"solid": solid, "channels": channels, **keys})
        positions = to_host(as_array("position", position))
        require_shape("position", positions, (3,) if positions.ndim == 1 else ("N", 3))
        rotations = np.eye(3) if rotation is None else to_host(as_array("rotation", rotation))
        count = len(positions) if positions.ndim == 2 else "N"
        require_shape("rotation", rotations, (3, 3) if rotations.ndim == 2 else (count, 3, 3))
        if "transforms" not in entry:
            rows = np.empty((max(positions.size // 3, rotations.size // 9), 12))
            rows[:, :3], rows[:, 3:] = positions, rotations.reshape(-1, 9)
            copies = {"placement": len(self._tree["place"]), "transforms": rows}
            if "report_to" in entry:
                targets = as_array("report_to", entry["report_to"])
                targets = np.full(len(rows), targets) if targets.ndim == 0 else targets
                copies["report_to"], entry["report_to"] = (
                    indices("report_to + 1", targets + 1, (len(rows),)) - 1,
                    -1,
                )
            self._transforms.append(copies)
        elif positions.any() or rotation is not None:
            raise InputError("give transforms, or position and rotation, not both")
        self._tree["place"].append(entry)
        self._built = None

    @property
    def source(self) -> Flash | Track | None:
        """The light that is used where a call names none."""
        return source_from_table(self._tree["source"]) if "source" in self._tree else None

    @source.setter
    def source(self, source: Flash | Track | None) -> None:
        if source is None:
            self._tree.pop("source", None)
        else:
            self._tree["source"] = source._table()

    @property
    def channels(self) -> int:
        """The number of readout channels."""
        return self._compiled().channels()

    @property
    def channel_positions(self) -> NDArray[np.float64]:
        """(channels, 3): the middle of each channel's detecting parts."""
        return np.asarray(self._compiled().channel_positions())

    def _update(self, path: tuple[str, ...], keys: dict[str, Any]) -> None:
        values = plain(".".join(path), keys)
        table = self._tree
        for name in path:
            table = table.setdefault(name, {})
        for key in keys:
            table.pop(key, None)
        table.update(values)
        self._built = None

    def _compiled(self) -> _core.Scene:
        built = self._built or _core.build_scene(
            {
                "tree": self._tree,
                "origin": self._origin,
                "meshes": self._meshes,
                "transforms": self._transforms,
            }
        )
        self._built = built
        return built

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_built": None}

    def __repr__(self) -> str:
        return f"<Scene of {', '.join(self._tree['solids']) or 'nothing'} in {self._tree['world']}>"


def load_scene(path: FilePath) -> Scene:
    """Reads a scene file. The scene can then be changed; paths in it stay relative to that file."""
    built = _core.load_scene({"path": path})
    scene = Scene("")
    scene._tree, scene._origin, scene._built = _core.load_tree({"path": path}), Path(path).absolute(), built
    return scene
