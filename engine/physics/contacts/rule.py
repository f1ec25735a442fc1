"""ContactRule, the role of the systems that say what becomes of bodies that meet."""

import functools
import math
from typing import TYPE_CHECKING, ClassVar, NamedTuple, cast

import numpy as np

from gravwell.components import BlackHole
from gravwell.components.base.fields import state
from gravwell.engine.ecs.calls import call, failure
from gravwell.engine.ecs.system import RARELY, Names, Phase, System
from gravwell.engine.errors import SceneError
from gravwell.engine.numerics.arrays import Bools, Floats, Ints
from gravwell.engine.physics.contacts.contact import Contact
from gravwell.engine.physics.contacts.search import ABSENT, Search, Touch
from gravwell.engine.physics.events import Collision, ContactEvent
from gravwell.engine.physics.paths.path import Path
from gravwell.engine.physics.paths.segment import Segment

if TYPE_CHECKING:
    from gravwell.engine.io.world import World
    from gravwell.engine.world.world import World as BaseWorld


class ContactRule(System):
    """Says what becomes of bodies that meet. A subclass defines `resolve`.

    Each contact is offered to the rules in their order, until one gives it an outcome. A rule comes before
    `collision`, which leaves no contact to those after it.
    """

    phase = Phase.COLLIDE
    before: ClassVar[Names] = ("collision",)
    event: ClassVar[type[ContactEvent]] = Collision
    bounces: ClassVar[bool] = False
    """Whether it may leave both bodies whole. A touch then counts only if they are closing, or overlap deeply."""
    breaks: ClassVar[bool] = False
    """Whether it may make debris. A fixed step then ends at each contact for which `may_break` is true."""

    # An adaptive integrator stops for every bounce. When it gets nowhere between them, the next must wait.
    last_stop: float | None = state(None)
    pause: float = state(0.0)
    passing: set[tuple[int, int]] = state(set())
    """The ids of the pairs that were let through each other, and still overlap. They are not offered again."""
    impact: tuple[float, float] | None = state(None)
    """The time of the latest contact that a fixed step has had to end at, and the longest step there."""

    def resolve(self, world: "World", contact: Contact) -> str | None:
        """Return `contact.merge()` or `contact.bounce()`; or edit the bodies and name the outcome; or None to pass.

        Edits and commands take effect at the contact's moment. Bodies that no rule moves or removes pass through each
        other, and are offered again only after they have parted.
        """
        raise NotImplementedError("a contact rule needs a `resolve` method")

    def may_break(self, world: "World", ids: tuple[int, int], reach: float, speed: float) -> bool:
        """Asked of a rule that `breaks`, ahead of a contact on a fixed step. It must change nothing."""
        return True

    def move_bodies(self, world: "World", stops: Floats) -> Path | None:
        """A rule whose contacts last may move the bodies, as an integrator does. None leaves them to the integrator."""
        return None

    def held_apart(self, world: "World") -> Bools | None:
        """(N,), if it made the latest path: the bodies whose contacts it has seen to. They count as points."""
        return None

    def reach(self, world: "World") -> Floats | None:
        """(N,): two bodies touch at the sum of theirs, unless that is zero. None if nothing can touch.

        By default these are the radii, and a black hole, which has no surface, touches nothing.
        In a merge, the reaches' volumes add, and the radius grows in proportion.
        """
        radius = world.columns.radius
        if (held := held_apart(world)) is not None:
            radius = np.where(held, 0.0, radius)
        if len(radius) < 2 or not world.columns.derived("largest radius", radius.max) > 0:
            return None
        if len(holes := world.members(BlackHole).rows):
            radius = radius.copy()
            radius[holes] = ABSENT
            return radius if radius.max() > 0 else None
        return radius

    def rank(self, mass: float, reach: float) -> tuple[float, ...]:
        """The body with the greater comes first in a contact, and survives a merge."""
        return mass, reach

    def merged_reach(self, reach: float, mass: float, lost_reach: float, lost_mass: float) -> float:
        """By default the volumes add."""
        return math.cbrt(reach**3 + lost_reach**3)

    def set_reach(self, world: "World", rows: Ints, reach: Floats) -> None:
        """Keep what merges have made of these bodies' reach. By default their radii grow in proportion."""
        radius = world.columns.radius
        if acts_on_surfaces(self):
            radius[rows] = reach
        elif (before := self.reach(world)) is not None:
            radius[rows] *= np.divide(reach, before[rows], out=np.ones(len(rows)), where=before[rows] > 0)

    def due_in(self, world: "World") -> int:
        return RARELY


class RuleGroup(NamedTuple):
    """Rules that share a search: all that act on surfaces, or one with a `reach` of its own."""

    rules: list[ContactRule]
    reach: Floats
    rows: Ints | None = None
    """Whose reaches these are, unless all bodies'."""

    @property
    def sticky(self) -> bool:
        """Whether a touch is enough."""
        return not any(rule.bounces for rule in self.rules)

    def search(self, world: "BaseWorld", segment: Segment, start: float = 0.0) -> list[Touch]:
        touches = Search(segment, self.reach, self.sticky).everywhere(start)
        if self.rows is not None:
            touches = [(s, self.rows.item(a), self.rows.item(b)) for s, a, b in touches]
        return [touch for touch in touches if not is_passing(world, self.rules[0], *touch)]

    def take(self, rows: Ints) -> "RuleGroup":
        """For searching a path that has only these rows."""
        return RuleGroup(self.rules, self.reach[rows], rows)


def acts_on_surfaces(rule: ContactRule) -> bool:
    return type(rule).reach is ContactRule.reach


def held_apart(world: "BaseWorld") -> Bools | None:
    """None unless a rule is moving the bodies."""
    rules = (rule for rule in world.schedule.contact_rules if type(rule).held_apart is not ContactRule.held_apart)
    return next((held for rule in rules if (held := rule.held_apart(cast("World", world))) is not None), None)


def is_passing(world: "BaseWorld", rule: ContactRule, s: float, a: int, b: int) -> bool:
    entity = world.columns.entity
    return s == 0 and (entity.item(min(a, b)), entity.item(max(a, b))) in rule.passing


def rule_groups(world: "BaseWorld", rules: list[ContactRule] | None = None) -> list[RuleGroup]:
    """Of these rules or of the world's, but for those under which nothing can touch."""
    alike: dict[object, list[ContactRule]] = {}
    for rule in world.schedule.contact_rules if rules is None else rules:
        alike.setdefault(acts_on_surfaces(rule) or id(rule), []).append(rule)
    reaches = ((some, call(world, some[0], some[0].reach)) for some in alike.values())
    return [RuleGroup(some, _checked_reach(some[0], reach, len(world))) for some, reach in reaches if reach is not None]


def _checked_reach(rule: ContactRule, reach: Floats, bodies: int) -> Floats:
    """Kernels would read past the end of a short one."""
    if np.shape(reach) != (bodies,):
        raise failure(
            rule, SceneError(f"`reach` needs a number for each of the {bodies} bodies, not the shape {np.shape(reach)}")
        )
    return np.ascontiguousarray(reach, float)


def widest_reach(groups: list[RuleGroup]) -> Floats | None:
    """No pair touches while further apart than the sum of theirs."""
    return functools.reduce(np.maximum, [group.reach for group in groups], np.zeros(1)) if groups else None


def widest_reaches(world: "BaseWorld") -> Floats:
    """(N,), under all the world's rules. It is a new array, of zeros if nothing can touch."""
    return np.asarray(np.max([np.zeros(len(world)), *(group.reach for group in rule_groups(world))], axis=0))
