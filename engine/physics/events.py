"""What happens in a world. Subscribe with `world.on(Collision, handler)`, or with `@on` in a system."""

from dataclasses import dataclass

from gravwell.engine.numerics.arrays import Floats, Ints


@dataclass(frozen=True)
class ContactEvent:
    """Two bodies met. The first is the one that survives or, if both do, the heavier."""

    time: float
    """When they touched."""
    ids: tuple[int, int]
    """Of the two bodies."""
    names: tuple[str, str]
    """A body without a name is called by its id, as in `#12`."""
    position: tuple[float, float, float]
    """Where they touched."""
    speed: float
    """Of one relative to the other."""
    energy_lost: float
    """The kinetic energy that they have lost, which becomes heat."""
    outcome: str
    """`merge`, `bounce`, `hit_and_run`, `erode`, `shatter`, `absorb`, `escape`, `tide`, `explosion`, or a plugin's."""


@dataclass(frozen=True)
class Collision(ContactEvent):
    """Two bodies' surfaces met. The first is the one that survives or, if both do, the heavier."""

    debris: tuple[int, ...] = ()
    """The ids of the bodies that were born of it."""


@dataclass(frozen=True)
class Breakup(ContactEvent):
    """A body came apart, and lives on as its largest piece. What tore it comes first: for an explosion, the id 0."""

    debris: tuple[int, ...] = ()
    """The ids of the other pieces."""
    energy: float = 0.0
    """What the explosion gave, or what the tide had to: the energy that held the pieces together."""
    limit: float = 0.0
    """For a tide: the Roche limit, between the two centres. 0 for an explosion."""

    @property
    def id(self) -> int:
        """Of the body that broke."""
        return self.ids[1]

    @property
    def name(self) -> str:
        """Of the body that broke."""
        return self.names[1]

    @property
    def cause(self) -> str:
        """`tide` or `explosion`."""
        return self.outcome

    @property
    def torn_by(self) -> str | None:
        """The name of the body whose tide it was. None for an explosion."""
        return self.names[0] if self.ids[0] else None


@dataclass(frozen=True)
class Absorption(ContactEvent):
    """A black hole, which comes first, swallowed a body."""


@dataclass(frozen=True)
class Escape(ContactEvent):
    """A boundary removed a body. It comes first, with the name `boundary` and the id 0."""


@dataclass(frozen=True)
class Motion:
    """Who is where, in row order: enough to tell energy and momentum."""

    entity: Ints
    position: Floats
    velocity: Floats
    mass: Floats


@dataclass(frozen=True)
class ContactAccount:
    """What contacts along a fixed step did, for the monitor's books."""

    potential_change: float
    """Exact between the bodies that met, and of first order in how far the contacts moved them."""
    first_order: float
    """The size of that first-order part."""
    energy_change: float | None
    """What it ought to be, where that is known. Any other change is numerical error."""
    doubt: float
    """How much error merged pairs may have made as they fell together. It has gone with their relative motion."""


@dataclass(frozen=True)
class Edited:
    """Something other than the integrator has changed bodies, at the present time."""

    before: Motion
    after: Motion
    """The columns themselves, not copies."""
    laws_changed: bool
    """G, a force or a force's parameter changed too."""
    contacts: ContactAccount | None = None
