"""Fits a source to events, by simulating it."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from kodet import _core
from kodet._arrays import Backend
from kodet._light import Flash, Track, source_table
from kodet._results import Channels, Event, observed_columns
from kodet._scene import Scene


@dataclass(frozen=True, eq=False)
class Fit:
    """The outcome of a fit. `fit["x"]` is one of its values.

    Attributes:
        names: x, y, z and t; then dx, dy and dz, and yield, if they were free.
        values: NaN where there is no estimate.
        covariance: NaN unless the fit converged.
        nll: The negative log-likelihood.
    """

    status: Literal["converged", "no_hits", "not_converged"]
    names: tuple[str, ...]
    values: NDArray[np.float64]
    covariance: NDArray[np.float64]
    nll: float

    @property
    def position(self) -> NDArray[np.float64]:
        """x, y and z."""
        return self.values[:3]

    @property
    def errors(self) -> NDArray[np.float64]:
        """The standard deviation of each value."""
        return np.sqrt(np.diag(self.covariance))

    def __getitem__(self, name: str) -> float:
        return float(dict(zip(self.names, self.values, strict=True))[name])


class Fitter:
    """Finds the position and time of a source, from its own first guess; docs/fitting.md has the method.

    Args:
        scene: The detector.
        source: The hypothesis; by default the scene's. Its position and time are not used.
        photons: In each event. A Track has its physical number by default.
        free_direction: Fits the direction of a beam or a track too.
        free_yield: Fits a factor on the light too.
        use_charge: False judges the times alone.
        effort: Multiplies the photons simulated.
        seed: The same seed gives the same fit of the same event.
        backend: By default the fastest in the build.
    """

    def __init__(
        self,
        scene: Scene,
        source: Flash | Track | None = None,
        *,
        photons: float | None = None,
        free_direction: bool = False,
        free_yield: bool = False,
        use_charge: bool = True,
        effort: float = 1,
        seed: int = 0,
        backend: Backend | None = None,
    ) -> None:
        options = {"source": source_table(source or scene.source), "photons": photons, "backend": backend}
        options.update(
            free_direction=free_direction,
            free_yield=free_yield,
            use_charge=use_charge,
            effort=effort,
            seed=seed,
        )
        self._fitter = _core.Fitter(scene._compiled(), options)
        self._needs_charge = "give use_charge=False" if use_charge else None

    def fit(self, observed: Event | Channels) -> Fit:
        """Fits one event. Of several DAQ copies it takes the first."""
        return Fit(**self._fitter.fit(observed_columns(observed, self._needs_charge)))
