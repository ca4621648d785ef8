"""The names at the top of the package."""

from kodet import _core, seeding, tomo
from kodet._core import InputError
from kodet._fitting import Fit, Fitter
from kodet._light import Flash, Photons, Steps, Track
from kodet._pdfs import Densities, Estimate, Histograms, OpticalMap
from kodet._results import Channels, Event, Flag, Hits, PhotonStates, Run, Tracks, read_events
from kodet._scene import Scene, load_scene
from kodet._simulation import Simulation
from kodet._table import Table
from kodet._viewer import Viewer, check

__all__ = [
    "Channels",
    "Densities",
    "Estimate",
    "Event",
    "Fit",
    "Fitter",
    "Flag",
    "Flash",
    "Histograms",
    "Hits",
    "InputError",
    "OpticalMap",
    "PhotonStates",
    "Photons",
    "Run",
    "Scene",
    "Simulation",
    "Steps",
    "Table",
    "Track",
    "Tracks",
    "Viewer",
    "__version__",
    "backends",
    "check",
    "load_scene",
    "read_events",
    "seeding",
    "tomo",
]

__version__ = _core.version()


def backends() -> dict[str, str]:
    """The back ends in this build, fastest first, each with its hardware: `{"openmp": "16 threads"}`."""
    return {name: _core.describe(name) for name in _core.backends()}
