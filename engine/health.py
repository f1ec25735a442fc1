"""What the monitor measures. Panels find the latest in `snapshot.extras["monitor"]`."""

from dataclasses import dataclass

Triple = tuple[float, float, float]


@dataclass(frozen=True)
class Health:
    """The conserved quantities at one moment, and how far the run has strayed from them.

    The errors are relative and never negative. They leave out all that contacts, edits and other forces did.
    """

    time: float
    ticks: int
    energy: float
    kinetic: float
    potential: float
    momentum: Triple
    angular_momentum: Triple
    """About the origin."""
    center_of_mass: Triple
    energy_error: float
    momentum_error: float
    angular_momentum_error: float
    center_of_mass_error: float
    verdict: str
    """One line. When the run is not healthy, it names the bodies and the remedy."""
    healthy: bool
