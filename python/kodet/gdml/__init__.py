"""Converts a Geant4 GDML file into a kodet scene. `python -m kodet.gdml --help` shows the command."""

from .conversion import Report, convert
from .faults import GdmlError

__all__ = ["GdmlError", "Report", "convert"]
