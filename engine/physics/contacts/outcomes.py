"""Resolves the contacts on the world's latest path, and puts what they come to into the world."""

import functools
import math
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from gravwell.engine.ecs.calls import call
from gravwell.engine.numerics.arrays import Floats
from gravwell.engine.physics.contacts.crossings import Crossings, meet
from gravwell.engine.physics.contacts.lookahead import present_instant
from gravwell.engine.physics.contacts.pair_gravity import PairGravity, correct_bounces
from gravwell.engine.physics.contacts.queue import next_pause
from gravwell.engine.physics.contacts.resolver import Resolver
from gravwell.engine.physics.contacts.rule import ContactRule, RuleGroup, rule_groups
from gravwell.engine.physics.contacts.wall import Escaped, Wall, enclosures
from gravwell.engine.physics.events import Collision, ContactEvent, Escape
from gravwell.engine.physics.paths.segment import Segment

if TYPE_CHECKING:
    from gravwell.engine.world.world import World

_CHATTER = 1e-6  # of a tick
_APART = 1 + 1e-6  # times the distance at contact


def forget_parted(world: "World", rules: list[ContactRule]) -> None:
    """Pairs that were passing through each other, and were apart before the last piece, can meet again."""
    path = world.path
    positions = path.positions[: max(len(path.times) - 1, 1)]
    reaches = {id(group.rules[0]): group.reach for group in rule_groups(world, rules)}
    for rule in (rule for rule in rules if rule.passing):
        ids = np.array(list(rule.passing))
        ids = ids[np.isin(ids, world.columns.entity).all(axis=1) & (id(rule) in reaches)]
        a, b = path.entities.searchsorted(ids).T
        furthest = np.linalg.norm(positions[:, a] - positions[:, b], axis=2).max(axis=0)
        together = reaches[id(rule)][world.columns.entity.searchsorted(ids)].sum(axis=1) if len(ids) else 0
        rule.passing = set(map(tuple, ids[furthest <= together * _APART].tolist()))


def resolve_contacts(world: "World", rules: list[ContactRule], walls: list[Wall], crossings: list[Crossings]) -> None:
    """On a fixed step, the survivors drift on to its end. An adaptive integrator has stopped at the contact."""
    path, columns = world.path, world.columns
    shapes = enclosures(world, walls)
    is_step = not (path.adaptive or len(path.times) == 1)
    if is_step and ((groups := rule_groups(world, rules)) or walls):
        hidden = path.unresolved
        if len(hidden) and columns.edited:
            hidden = np.flatnonzero(np.isin(columns.entity, path.entities[hidden]))
        _resolve(Resolver(world, rules, shapes, _latest_segment(world), hidden), groups)
    if crossings:
        escapes = meet(world, crossings)
        _announce(world, [_escape(world, one) for one in escapes])
        world.remove([one.body for one in escapes])
    if (path.ends_in_contact or not (is_step or path.adaptive)) and ((groups := rule_groups(world, rules)) or walls):
        _resolve(resolver := Resolver(world, rules, shapes, present_instant(world)), groups)
        if path.ends_in_contact:
            _note_stop(world, groups, any(impact.kick for impact in resolver.impacts))


def _note_stop(world: "World", groups: list[RuleGroup], is_bounce: bool) -> None:
    """Stops that get nowhere must wait ever longer. A true bounce never waits, or a body would pass through."""
    for rule in (group.rules[0] for group in groups):
        if rule.last_stop is not None:
            interval = abs(world.time - rule.last_stop) / world.dt
            rule.pause = 0.0 if is_bounce else next_pause(rule.pause, interval, _CHATTER)
        rule.last_stop = world.time


def _resolve(resolver: Resolver, groups: list[RuleGroup]) -> None:
    if not resolver.find(groups):
        return
    columns, segment = resolver.world.columns, resolver.segment
    keeps_forces, mass = not (resolver.world.path.adaptive or columns.forces_stale), columns.mass.copy()
    columns.begin_edit()
    try:
        resolver.run()
    finally:  # even if a rule fails, the masses that have merged must not be there twice
        _apply(resolver, segment.positions[0], mass)
    columns.forces_stale = not (keeps_forces and resolver.edited is None) or _leaves_torque(resolver, mass)


def _leaves_torque(resolver: Resolver, mass: Floats) -> bool:
    """Accelerations that are carried through a merge have a small net torque. Only the tree's own error hides it."""
    gravity = resolver.world.schedule.gravity
    return bool(gravity and mass[list(resolver.merged_into)].any() and call(resolver.world, gravity, gravity.is_exact))


def _latest_segment(world: "World") -> Segment:
    """The last piece, with a row for each body that there is now, and ending where that body now is.

    It differs from `world.path` when an earlier system has acted on the same path.
    """
    path, columns = world.path, world.columns
    segment = path.segment(len(path.times) - 2, world.dt)
    if not columns.edited:
        return segment
    rows = path.entities.searchsorted(columns.entity).clip(max=len(path.entities) - 1)
    segment, new = segment.take(rows), path.entities[rows] != columns.entity
    _, positions, velocities, accelerations, *_ = segment
    positions[1], velocities[1] = columns.position, columns.velocity
    positions[0, new], velocities[0, new] = positions[1, new] - segment.span * velocities[1, new], velocities[1, new]
    accelerations[:, new] = 0
    return segment


def _apply(resolver: Resolver, start: Floats, mass: Floats) -> None:
    world, segment = resolver.world, resolver.segment
    columns, end = world.columns, int(segment.last)
    correct_bounces(resolver)
    if resolver.impacts and resolver.edited is None:
        _carry_accelerations(resolver, start, mass)
    met = {row for impact in resolver.impacts for row in impact.rows}
    rows = list(met.union(resolver.edited or ()) - resolver.removed)
    columns.position[rows], columns.velocity[rows] = segment.positions[end, rows], segment.velocities[end, rows]
    resolver.store_merges()
    _announce(world, _events(resolver))
    world.remove(columns.entity[sorted(resolver.removed)])


def _carry_accelerations(resolver: Resolver, start: Floats, mass: Floats) -> None:
    """Keep them usable for the next step, which saves a pass of gravity."""
    columns, gravity = resolver.world.columns, PairGravity(resolver, start, mass)
    rows, heirs = gravity.rows, gravity.heirs
    columns.contacts = gravity.account(resolver.impacts) if resolver.segment.last else None
    weights = np.where(columns.mass[heirs] > 0, mass[rows], heirs == rows)
    weights /= np.where(columns.mass[heirs] > 0, columns.mass[heirs], 1)
    columns.acceleration[rows[heirs == rows]] = 0
    np.add.at(columns.acceleration, heirs, weights[:, None] * gravity.acceleration)


def _events(resolver: Resolver) -> list[ContactEvent]:
    world, events = resolver.world, []
    label = functools.cache(lambda body: world[body].label)
    for impact in resolver.impacts:
        if not impact.is_silent:
            first, second = (world.columns.entity.item(row) for row in impact.rows)
            time, found, lost = resolver.segment.time_at(impact.s), impact.encounter, float(impact.energy_lost)
            names = label(first), label(second)
            event = impact.event(time, (first, second), names, found.place, found.speed, lost, impact.outcome)
            has_debris = impact.debris and isinstance(event, Collision)
            events.append(replace(event, debris=impact.debris) if has_debris else event)  # type: ignore[call-arg]
    return events + [_escape(world, one) for one in resolver.escapes]


def _escape(world: "World", one: Escaped) -> ContactEvent:
    body, (x, y, z), speed = world[one.body], one.position.tolist(), math.hypot(*one.velocity)
    return Escape(
        one.time, (0, one.body), ("boundary", body.label), (x, y, z), speed, body.mass * speed**2 / 2, "escape"
    )


def _announce(world: "World", events: list[ContactEvent]) -> None:
    for event in sorted(events, key=lambda event: world.direction * event.time):
        world.emit(event)
