"""Pictures of a scene, and a check of its geometry."""

from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from kodet import _core
from kodet._arrays import Backend, FilePath, Vector, floats, indices, plain, to_host
from kodet._core import InputError
from kodet._results import Channels, Event, observed_columns
from kodet._scene import Scene


def _text(name: str, value: object) -> str:
    """As the command line has it."""
    given = plain(name, value)
    return ",".join(map(str, given)) if isinstance(given, list) else str(given)


class Viewer:
    """Draws a scene and its events, as `kodet render` does (docs/viewer.md). Keep it for many pictures."""

    def __init__(self, scene: Scene, *, backend: Backend | None = None) -> None:
        self._display = _core.Display(scene._compiled(), {"backend": backend})

    def render(
        self,
        event: Event | Channels | None = None,
        *,
        size: tuple[int, int] = (1920, 1080),
        inside: bool = False,
        camera: Vector | None = None,
        target: Vector | None = None,
        up: Vector | None = None,
        fov: float | None = None,
        cut: Vector | None = None,
        layers: int | None = None,
        samples: int = 2,
        background: str | None = None,
        color_by: Literal["time", "charge"] = "time",
        range: Vector | None = None,
        until: float | None = None,
        color_bar: bool = True,
        output: FilePath | None = None,
    ) -> NDArray[np.uint8]:
        """Returns a picture as (row, column, RGBA).

        Args:
            event: Its hit channels are coloured, and its tracks drawn if it has any.
            size: Width and height.
            inside: Stands in the detector and faces the hits.
            camera: Where the camera stands. It looks at `target`, with `up` upward.
            fov: The field of view, from top to bottom.
            cut: Hides all that lies in this direction from the origin, or beyond a fourth number.
            layers: The most faces to see through.
            samples: Rays along each side of a pixel.
            background: "#rrggbb".
            range: The ends of the colour bar; by default from the hit channels.
            until: Shows only what has happened by this time.
            output: Also writes this PNG file.
        """
        if output is not None and Path(output).suffix.lower() != ".png":
            raise InputError(f"{output}: pictures are written as PNG; end the name in .png")
        settings: dict[str, object] = {
            "size": size,
            "camera": camera,
            "target": target,
            "up": up,
            "fov": fov,
            "cut": cut,
        }
        settings.update(
            layers=layers, samples=samples, background=background, color_by=color_by, range=range, until=until
        )
        options: dict[str, Any] = {"inside": inside, "color_bar": color_bar, "output": output}
        options["settings"] = {
            name: _text(name, value) for name, value in settings.items() if value is not None
        }
        if event is not None:
            options["channels"] = observed_columns(
                event, "colour it by time" if color_by == "charge" else None
            )
        if isinstance(event, Event) and event.tracks:
            options["tracks"] = {
                "track": indices("track", to_host(event.tracks.track), ("N",)),
                "position": floats("position", to_host(event.tracks.position), ("N", 3), "float64"),
                "time": floats("time", to_host(event.tracks.time), ("N",)),
            }
        return np.asarray(self._display.render(options))


def check(scene: Scene, *, rays: float | None = None, backend: Backend | None = None) -> list[str]:
    """Looks for overlaps, flipped faces and leaks, as `kodet check` does, and describes each fault.

    Args:
        rays: More find smaller faults. By default 200 for each copy, and at least a million.
    """
    light = scene.source.position if scene.source else None
    return _core.check_scene(scene._compiled(), {"rays": rays, "light": light, "backend": backend})
