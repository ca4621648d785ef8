"""Writes a scene and its files so that a failure leaves an earlier output whole."""

import csv
import hashlib
import io
import re
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from .faults import GdmlError
from .frames import Floats, Integers
from .mesh import Mesh

KEPT_BELOW = (
    "# What follows this line, such as [source] and [daq], is kept when the GDML file is converted again.\n"
)


def _as_text(cell: object) -> object:
    """Keeps a spreadsheet from taking a name for a formula."""
    return "'" + cell if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell


class Output:
    """The files that a scene names are named by their contents, so the scene alone decides which count."""

    def __init__(self, scene: Path) -> None:
        self._scene = scene
        self._folder = scene.with_name(scene.stem + ".files")
        self._data: dict[Path, bytes] = {}
        self._tables: dict[Path, bytes] = {}
        self._kept = ""
        if scene.suffix.lower() != ".toml":
            raise GdmlError(f"the output {str(scene)!r} must end in .toml")
        if scene.exists():
            _, found, self._kept = scene.read_text("utf-8", "surrogateescape").partition(KEPT_BELOW)
            if not found:
                raise GdmlError(
                    f"{str(scene)!r} exists, and is not from this converter; remove it or choose another name"
                )

    def add_mesh(self, mesh: Mesh) -> str:
        header = (
            f"ply\nformat binary_little_endian 1.0\nelement vertex {len(mesh.vertices)}\n"
            "property float x\nproperty float y\nproperty float z\n"
            f"element face {len(mesh.triangles)}\nproperty list uchar int vertex_indices\nend_header\n"
        )
        faces = np.empty(len(mesh.triangles), [("corners", "u1"), ("indices", "<i4", 3)])
        faces["corners"], faces["indices"] = 3, mesh.triangles
        return self._add(header.encode() + mesh.vertices.astype("<f4").tobytes() + faces.tobytes(), ".ply")

    def add_numbers(self, columns: Sequence[str], rows: Floats | Integers) -> str:
        lines = [",".join(columns), *(",".join(map(repr, row)) for row in rows.tolist()), ""]
        return self._add("\n".join(lines).encode(), ".csv")

    def add_table(self, name: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        """One for the user to read, beside the scene."""
        text = io.StringIO()
        writer = csv.writer(text)
        writer.writerow(columns)
        writer.writerows([_as_text(cell) for cell in row] for row in rows)
        self._tables[self._scene.with_name(f"{self._scene.stem}.{name}.csv")] = text.getvalue().encode()

    def commit(self, scene_text: str) -> None:
        scene = (scene_text + KEPT_BELOW + self._kept).encode("utf-8", "surrogateescape")
        files = self._data | self._tables | {self._scene: scene}
        self._scene.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".kodet-", dir=self._scene.parent) as staging:
            for number, contents in enumerate(files.values()):
                Path(staging, str(number)).write_bytes(contents)
            self._folder.mkdir(exist_ok=True)
            for number, path in enumerate(files):
                Path(staging, str(number)).replace(path)
        for path in self._folder.iterdir():
            if path not in files and re.fullmatch(r"[0-9a-f]{20}\.(ply|csv)", path.name):
                path.unlink()

    def _add(self, contents: bytes, suffix: str) -> str:
        name = hashlib.sha256(contents).hexdigest()[:20] + suffix
        self._data[self._folder / name] = contents
        return f"{self._folder.name}/{name}"
