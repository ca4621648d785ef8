"""Detector physics on CPUs and GPUs.

Optics is at the top: build a `Scene`, and hand it to a `Simulation`, a `Fitter` or a `Viewer`. Track seeding
is in `kodet.seeding`, and tomography in `kodet.tomo`. Units are mm, ns, nm, rad, MeV and tesla.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from kodet._api import *  # noqa: F403
else:
    # The compiled module loads on first use, so that kodet.gdml runs where a CUDA build finds no driver.
    def __getattr__(name: str) -> object:
        if name.isidentifier() and find_spec(f"kodet.{name}") is not None:
            return import_module(f"kodet.{name}")
        api = import_module("kodet._api")
        if name != "__all__" and name not in api.__all__:
            raise AttributeError(f"module 'kodet' has no attribute {name!r}")
        return globals().setdefault(name, getattr(api, name))

    def __dir__() -> list[str]:
        return import_module("kodet._api").__all__
