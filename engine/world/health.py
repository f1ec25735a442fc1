"""What the monitor measures. Panels find the latest in `snapshot.extras["monitor"]`."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol, runtime_checkable

from gravwell.engine.numerics.vectors import Triple

if TYPE_CHECKING:
    from gravwell.engine.world.world import World

MONITOR = "monitor"


@dataclass(frozen=True)
class OrbitError:
    """An estimate of how far a fixed step has carried a body from where it should be, seen from its primary."""

    body: str
    primary: str
    distance: float
    share: float
    """Of the orbit's semi-major axis."""


@dataclass(frozen=True)
class Health:
    """The conserved quantities at one moment, and how far the run has strayed from them.

    The errors are relative and never negative. They leave out all that contacts, edits and other forces did.
    """

    time: float
    """When it was measured."""
    ticks: int
    """How many ticks had been run."""
    energy: float
    """Kinetic plus potential."""
    kinetic: float
    """The energy of motion."""
    potential: float
    """That of points under gravity, plus any that a force declares. Bulges are left out."""
    momentum: Triple
    """(3,), of all bodies."""
    angular_momentum: Triple
    """(3,), about the origin, with spins."""
    center_of_mass: Triple
    """(3,): its position."""
    energy_error: float
    """How far the energy has strayed."""
    momentum_error: float
    """The same for the momentum."""
    angular_momentum_error: float
    """The same for the angular momentum."""
    center_of_mass_error: float
    """The same for the centre of mass."""
    verdict: str
    """One line: the first warning, or what was not checked, or else `healthy`."""
    healthy: bool
    """Whether every check that could be made has passed."""
    problems: dict[str, str] = field(default_factory=dict, hash=False)
    """The warning for each kind of trouble, in the order in which they came."""
    unchecked: tuple[str, ...] = ()
    """What no check has covered, in words."""
    orbit_errors: tuple[OrbitError, ...] = ()
    """For each watched orbit, the worst first: `body`, `primary`, `distance`, and its `share` of the orbit's `a`."""


@runtime_checkable
class Monitor(Protocol):
    def report(self, world: "World") -> Health: ...


def health_of(world: "World") -> Health | None:
    """Measured now. None if no monitor is switched on."""
    for system in world.schedule:
        if system.enabled and isinstance(system, Monitor) and isinstance(health := system.report(world), Health):
            return health
    return None


def final_health(world: "World") -> Health | None:
    """For the end of a run, which may have gone wrong since the monitor's last sample: if so, this warns."""
    health = health_of(world)
    if health and not health.healthy:
        for kind, message in (health.problems or {"": health.verdict}).items():
            warn(world, kind, message)
    return health


def warn(world: "World", kind: str, message: str) -> None:
    """Once for each kind of trouble."""
    world.warn(message, key=kind and f"monitor: {kind}")
