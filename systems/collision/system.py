"""Bodies that touch merge, bounce or break."""

from typing import Literal

from pydantic import Field

from gravwell.components.base.fields import state
from gravwell.engine.ecs.system import RARELY
from gravwell.engine.io.world import World
from gravwell.engine.numerics.arrays import Bools, Floats
from gravwell.engine.physics.contacts.contact import Contact
from gravwell.engine.physics.contacts.rule import ContactRule
from gravwell.engine.physics.debris.sizes import MOST_FRAGMENTS
from gravwell.engine.physics.paths.path import Path
from gravwell.systems.collision.accretion import merge_unless_ring
from gravwell.systems.collision.soft_memory import SoftMemory, soft_bodies


class CollisionSystem(ContactRule):
    """Merges, bounces or breaks bodies whose surfaces meet anywhere along their paths.

    A body without a radius can hit a sphere, but never another point. Black holes are left to `absorption`.
    """

    mode: Literal["merge", "bounce", "auto", "fragment", "soft"] = "merge"
    """What bodies do when they touch. `merge` and `bounce` always do so.

    Below their mutual escape speed, `auto` and `fragment` merge them. Above it, `auto` bounces them, and `fragment`
    throws debris by the impact's energy and angle. `soft` makes them push on each other, for heaps and rubble piles.
    """
    restitution: float | None = Field(default=None, ge=0, le=1)
    """The share of the closing speed that a bounce gives back. By default it is 1, or 0.5 with `mode: soft`.

    Soft contacts give back at least 0.014.
    """
    overlap: float = Field(default=0.01, ge=1e-4, le=0.1)
    """With `mode: soft`: about how far bodies sink into each other, in radii of the smaller.

    Twice as much runs twice as fast.
    """
    fragments: int = Field(default=200, ge=1, le=MOST_FRAGMENTS)
    """With `mode: fragment`: the most that one impact makes. It makes fewer where there is much debris already."""

    before = ()
    soft: SoftMemory = state(SoftMemory())

    @property
    def bounces(self) -> bool:  # type: ignore[override]
        return self.mode in ("bounce", "auto")

    @property
    def breaks(self) -> bool:  # type: ignore[override]
        return self.mode == "fragment"

    def may_break(self, world: World, ids: tuple[int, int], reach: float, speed: float) -> bool:
        from gravwell.systems.collision.fragmenting import can_break

        return can_break(world, ids, reach, speed)

    def describe_choice(self, world: World) -> str:
        return "moves the bodies itself while any can touch" if self.mode == "soft" else ""

    def due_in(self, world: World) -> int:
        return 1 if self.mode == "soft" else RARELY

    def can_wait(self, world: World) -> bool:
        return self.mode != "soft"

    def move_bodies(self, world: World, stops: Floats) -> Path | None:
        if self.mode != "soft":
            self.soft.let_go(world)
            return None
        from gravwell.systems.collision.soft import advance

        return advance(world, stops.item(0), self.soft, self.overlap, self.restitution)

    def held_apart(self, world: World) -> Bools | None:
        return soft_bodies(world) if self.mode == "soft" and self.soft.is_moving else None

    def resolve(self, world: World, contact: Contact) -> str | None:
        if self.mode == "fragment":
            from gravwell.systems.collision.fragmenting import fragment

            return fragment(world, contact, self.fragments)
        if self.mode == "soft":  # a spring takes over from here, unless one of them is gas
            return None if soft_bodies(world)[[body.row for body in contact.bodies]].all() else contact.merge()
        if self.mode == "merge" or (
            self.mode == "auto" and contact.speed**2 < 2 * world.G * sum(contact.masses) / contact.reach
        ):
            return merge_unless_ring(world, contact)
        return contact.bounce(1.0 if self.restitution is None else self.restitution)
