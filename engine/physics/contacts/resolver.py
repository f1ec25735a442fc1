"""Gives the contacts along a segment their outcomes in order of time, with those that follow from them."""

import math
from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from gravwell.engine.ecs.calls import call, failure
from gravwell.engine.ecs.merging import merge_components
from gravwell.engine.errors import SceneError
from gravwell.engine.numerics.arrays import Floats
from gravwell.engine.physics.contacts.contact import Contact
from gravwell.engine.physics.contacts.edits import RuleEdits
from gravwell.engine.physics.contacts.enclosure import Enclosure, reflect
from gravwell.engine.physics.contacts.impulses import Encounter, blend, measure, place_at, rebound
from gravwell.engine.physics.contacts.inelastic_collapse import find_jam, pressing_mass, release
from gravwell.engine.physics.contacts.merged_spins import MergedSpins
from gravwell.engine.physics.contacts.queue import SIMULTANEOUS, Bounces, ContactQueue, Pair
from gravwell.engine.physics.contacts.rule import ContactRule, RuleGroup, acts_on_surfaces, is_passing, rule_groups
from gravwell.engine.physics.contacts.search import ABSENT, may_meet
from gravwell.engine.physics.contacts.time_of_impact import SKIN
from gravwell.engine.physics.contacts.wall import Escaped, WallQueue, escaped
from gravwell.engine.physics.events import ContactEvent
from gravwell.engine.physics.paths.segment import Segment

if TYPE_CHECKING:
    from gravwell.engine.world.body import Body
    from gravwell.engine.world.world import World

_LONGEST_CASCADE = 100  # of contacts that spawn bodies, at the very birth of one of the pair
_GRAZE = 1e-6  # of the summed radii: a smaller overlap is only rounding
_TIGHT = 1e-6  # of the summed radii: bodies that bounce again with less room than this are jammed
_ALIKE = 4  # within this ratio of masses, resting bodies hold each other up pair by pair
_HEAP, _CRUSHING = 64, 16  # more bodies bounce pair by pair, unless something so many times heavier crushes them
_MOST_JAMS = 10_000  # at one instant
_MANY = 16  # bodies that meet a wall on one segment


class Impact(NamedTuple):
    """A contact that has been given its outcome."""

    s: float
    rows: tuple[int, int]
    """The survivor, or else the heavier, first."""
    reach: float
    encounter: Encounter
    event: type[ContactEvent]
    outcome: str
    energy_lost: float
    is_silent: bool = False
    """For the pushes that keep one body at rest on another."""
    kick: float = 0.0
    """The change in relative speed, for a bounce between bodies that neither rest nor overlap."""
    debris: tuple[int, ...] = ()
    """The ids of the bodies that a rule has made."""


class _Decision(NamedTuple):
    pair: Pair
    rule: ContactRule
    outcome: str
    contact: Contact


class Resolver:
    """It works on a copy of the segment. Masses and components change in the world, and the motion does not."""

    def __init__(
        self, world: "World", rules: list[ContactRule], walls: list[Enclosure], segment: Segment, hidden: ArrayLike = ()
    ) -> None:
        self.world, self._rules, self.segment = world, rules, segment
        self._enclosures, self._walls = walls, WallQueue([], segment, world.columns.radius, [], 0.0)
        self._hidden: list[int] = np.asarray(hidden, np.int64).tolist()
        """Rows that touch nothing."""
        self.impacts: list[Impact] = []
        self.escapes: list[Escaped] = []
        self.merged_into: dict[int, int] = {}
        self.spins = MergedSpins(world)
        self.removed: set[int] = set()
        """The rows that have merged into another, or that a rule has removed."""
        self.edited: set[int] | None = None
        """If a wall, a jam or a rule by itself has edited the world: the rows that it moved or made."""
        self._usual = segment.positions[int(segment.last)], segment.velocities[int(segment.last)]
        self._bounces: dict[Pair, Bounces] = {}
        self._partners: dict[int, dict[int, None]] = defaultdict(dict)
        """Whom each has bounced off, in order of time, which does not depend on the order of rows."""
        self._jams = 0, -math.inf
        """How many have been released at the latest s that had one."""
        self._left_touching: dict[Pair, float] = {}
        self._queues: list[ContactQueue] = []
        self._births: dict[int, float] = {}
        self._cascade = 0

    def find(self, groups: list[RuleGroup], s: float = 0.0) -> bool:
        """Search from s, and say whether anything touches. Nothing is copied unless it does."""
        if gone := [*self.removed, *self._hidden]:
            groups = [group._replace(reach=_without(group.reach, gone)) for group in groups]
        self._queues = [ContactQueue(group, self.segment, self._bounces, s) for group in groups]
        self._walls = WallQueue(self._enclosures, self.segment, self._radius, gone, s)
        return self._walls.next_s < math.inf or any(queue.next_s < math.inf for queue in self._queues)

    def run(self) -> None:
        self.segment = self.segment.take(np.arange(len(self.world)))
        self._detach_searches()
        self._reflect_loners()
        while True:
            queue = min(self._queues, key=lambda queue: queue.next_s, default=None)
            if queue is None or self._walls.next_s <= queue.next_s:
                if self._walls.next_s == math.inf:
                    return
                if meeting := self._walls.pop():
                    self._meet_wall(*meeting)
                continue
            s, pairs = queue.pop()
            pairs = [pair for pair in pairs if not is_passing(self.world, queue.rules[0], s, *pair)]
            if pairs := [pair for pair in pairs if not self._is_settled(pair, s)]:
                self._resolve(queue, s, pairs)

    def survivor(self, row: int) -> int:
        """The body that this one has become part of."""
        found = row
        while found in self.merged_into:
            found = self.merged_into[found]
        if found != row:
            self.merged_into[row] = found
        return found

    def store_reaches(self) -> None:
        """Give the world the sizes that merges have made so far."""
        for queue in (queue for queue in self._queues if queue.grown):
            grown, rule = np.array(sorted(queue.grown)), queue.rules[0]
            queue.grown.clear()
            call(self.world, rule, rule.set_reach, grown, queue.search.radius[grown])

    def store_merges(self) -> None:
        """And their spins."""
        self.store_reaches()
        self.spins.store(self.removed)

    @property
    def mass(self) -> Floats:
        return self.world._columns.mass

    @property
    def _radius(self) -> Floats:
        return self.world._columns.radius

    def _note_moved(self, rows: Iterable[int]) -> None:
        self.edited = self.edited or set()
        self.edited.update(rows)

    def _reflect_loners(self) -> None:
        """Points that have no sized body near need no place in the order."""
        if len(self._enclosures) != 1 or self._enclosures[0].removes or len(rows := self._walls.rows) < _MANY:
            return
        if self._queues:
            reach = np.max([queue.search.radius for queue in self._queues], axis=0)
            if not len(rows := rows[reach[rows] <= 0]):
                return
            travel = abs(self.segment.span) * np.linalg.norm(self.segment.velocities[:, rows], axis=2).max()
            rows = rows[~may_meet(self.segment, reach, rows, float(2 * travel))]
        self._walls.play_out(rows, self.segment, self._radius)
        self._note_moved(rows.tolist())

    def _meet_wall(self, s: float, row: int, wall: Enclosure, face: int) -> None:
        self._note_moved([row])
        if wall.removes:
            self.escapes.append(escaped(self.segment, row, self.world.columns.entity.item(row), s))
            self._remove(row)
        else:
            self._follow({row: reflect(self.segment, wall, row, self._radius[row], face, s)}, s)

    def _remove(self, row: int) -> None:
        self.removed.add(row)
        self._walls.remove(row)
        for queue in self._queues:
            queue.remove(row)

    def _follow(self, shifts: dict[int, float], s: float) -> None:
        for queue in self._queues:
            queue.update(shifts, s)
        if self._enclosures:
            self.store_reaches()
            self._walls.update(shifts, self.segment, self._radius, s)

    def _detach_searches(self) -> None:
        for queue in self._queues:
            queue.search.segment, queue.search.radius = self.segment, queue.search.radius.copy()

    def _is_settled(self, pair: Pair, s: float) -> bool:
        """A pair that a rule's own outcome did not part is not offered again on this segment."""
        if s > self._left_touching.get(pair, -math.inf) + SIMULTANEOUS:
            return False
        self._left_touching[pair] = math.inf
        return True

    def _resolve(self, queue: ContactQueue, s: float, pairs: list[Pair]) -> None:
        """Simultaneous contacts go by the bodies' own properties, so the order of their rows does not matter."""
        rows = sorted({row for pair in pairs for row in pair}, key=lambda row: self._precedence(queue, row, s))
        places = {row: place for place, row in enumerate(rows)}
        decisions: list[_Decision] = []
        for a, b in sorted({tuple(sorted((places[a], places[b]))) for a, b in pairs}):
            if self._offer(queue, (rows[a], rows[b]), s, decisions):  # what else touches now is found afresh
                queue = self._search_again(queue.rules, s)
                decisions = [one for one in decisions if self.removed.isdisjoint(one.pair)]
                break
        self._carry_out(queue, s, decisions, rows)

    def _search_again(self, rules: list[ContactRule], s: float) -> ContactQueue:
        """Returns the new queue for these rules, which is empty if nothing can touch under them any more."""
        groups = rule_groups(self.world, self._rules)
        if not any(group.rules[0] is rules[0] for group in groups):
            groups.append(RuleGroup(rules, np.zeros(len(self.world))))
        self.find(groups, s)
        self._detach_searches()
        return next(queue for queue in self._queues if queue.rules[0] is rules[0])

    def _carry_out(self, queue: ContactQueue, s: float, decisions: list[_Decision], rows: list[int]) -> None:
        shifts: dict[int, float] = defaultdict(float)
        places = {row: place for place, row in enumerate(rows)}
        merging = [decision for decision in decisions if decision.contact.merges]
        for decision in merging:
            kept, lost = sorted(map(self.survivor, decision.pair), key=places.__getitem__)
            if kept != lost:
                shifts[kept] += self._merge(queue, decision, kept, lost, s)
        # Those that have just merged are no longer where they touched; a new search finds what is left.
        changed = {row for decision in merging for row in decision.pair}
        bouncing = [one for one in decisions if one.contact.restitution is not None and changed.isdisjoint(one.pair)]
        for restitution in sorted({decision.contact.restitution or 0.0 for decision in bouncing}):
            alike = [decision for decision in bouncing if decision.contact.restitution == restitution]
            for row, shift in self._bounce(queue, alike, restitution, s).items():
                shifts[row] += shift
        moved = {row for decision in decisions for row in decision.pair}
        self._follow({row: shifts[row] for row in rows if row in moved} | shifts, s)

    def _precedence(self, queue: ContactQueue, row: int, s: float) -> tuple[float, ...]:
        rank = queue.rules[0].rank(self.mass.item(row), queue.search.radius.item(row))
        return *(-part for part in rank), *place_at(self.segment, row, s), *self.segment.velocities[1, row].tolist()

    def _offer(self, queue: ContactQueue, pair: Pair, s: float, decisions: list[_Decision]) -> bool:
        """Add a merge or a bounce to the decisions. Returns whether a rule has edited the world by itself."""
        world, segment, reach, (a, b) = self.world, self.segment, queue.search.radius, pair
        edits, entity = RuleEdits(world, self._usual, segment, [a, b], s), world.columns.entity
        ids, masses = (entity.item(a), entity.item(b)), (self.mass.item(a), self.mass.item(b))

        def show_bodies() -> "tuple[Body, Body]":
            edits.show(self.store_merges)
            return world[ids[0]], world[ids[1]]

        together, measured = reach.item(a) + reach.item(b), partial(measure, segment, reach, a, b, s)
        contact, energy_lost = Contact(segment.time_at(s), ids, masses, together, measured, show_bodies), 0.0
        moved: set[int] = set()
        try:
            rule, outcome = _ask(world, queue.rules, contact)
            if is_edited := bool(edits):
                energy_lost, moved = self._take_over(edits, rule, pair, s, masses)
        finally:
            edits.hide()
        if is_edited:
            self._usual = world.columns.position.copy(), world.columns.velocity.copy()
        if outcome and contact.is_left_to_engine:
            decisions.append(_Decision(pair, rule, outcome, contact))
            return is_edited
        self._left_touching[min(pair), max(pair)] = s
        is_let_through = queue.search.sticky or contact.encounter.closing > 0  # a deep overlap may be parting
        if is_let_through and self.removed.isdisjoint(pair) and moved.isdisjoint(pair):
            queue.rules[0].passing.add((min(ids), max(ids)))
        if outcome:
            order = (b, a) if a in self.removed and b not in self.removed else pair
            impact = Impact(s, order, together, contact.encounter, rule.event, outcome, energy_lost)
            self.impacts.append(impact._replace(debris=tuple(world.columns.entity[len(entity) :].tolist())))
            queue.note_bounce(a, b, s)
        return is_edited

    def _take_over(
        self, edits: RuleEdits, rule: ContactRule, pair: Pair, s: float, masses: tuple[float, float]
    ) -> tuple[float, set[int]]:
        """Returns the kinetic energy that the edits took away, and the rows that they moved."""
        self.store_reaches()
        count = self.segment.positions.shape[1]
        try:
            self.segment, moved, removed, energy_lost = edits.apply(masses)
        except SceneError as error:
            raise failure(rule, error) from error
        self._note_moved(moved)
        self.removed.update(removed)
        if born := range(count, len(self.world)):
            self._cascade += any(s - self._births.get(row, -1) <= SIMULTANEOUS for row in pair)
            self._births |= dict.fromkeys(born, s)
        if self._cascade > _LONGEST_CASCADE:
            problem = "the bodies that it spawns touch others at once, and so spawn more without end"
            raise failure(rule, SceneError(f"{problem}: place them apart"))
        return energy_lost, set(moved)

    def _share(self, a: int, b: int) -> float:
        """b's share of the pair's mass."""
        total = self.mass.item(a) + self.mass.item(b)
        return float(self.mass.item(b) / total) if total else 0.5

    def _merge(self, queue: ContactQueue, decision: _Decision, kept: int, lost: int, s: float) -> float:
        mass, reach, entity, rule = self.mass, queue.search.radius, self.world.columns.entity, decision.rule
        found = measure(self.segment, reach, kept, lost, s)
        # A hole without mass is not moved by the massless bodies that it takes in.
        share = self._share(kept, lost) if mass[lost] or reach[lost] else 0.0
        ids, together = (entity.item(kept), entity.item(lost)), reach.item(kept) + reach.item(lost)
        call(self.world, rule, lambda world: merge_components(world._entities, *ids, share))
        energy_lost = mass[kept] * share * found.speed**2 / 2
        self.impacts.append(Impact(s, (kept, lost), together, found, rule.event, decision.outcome, energy_lost))
        # A body that is held apart touches as a point, but has its volume.
        sizes = [max(reach.item(row), self._radius.item(row) * acts_on_surfaces(rule)) for row in (kept, lost)]
        grown = rule.merged_reach(sizes[0], mass.item(kept), sizes[1], mass.item(lost))
        if mass[lost]:
            self.spins.add(self.segment, kept, lost, mass.item(kept) * share)
        shift = blend(self.segment, kept, lost, share) + abs(grown - reach.item(kept))
        mass[kept] += mass[lost]
        reach[kept], self.merged_into[lost] = grown, kept
        queue.grown.add(kept)
        self._remove(lost)
        return float(shift)

    def _bounce(
        self, queue: ContactQueue, decisions: list[_Decision], restitution: float, s: float
    ) -> dict[int, float]:
        pairs, reach = [decision.pair for decision in decisions], queue.search.radius
        places = {row: place for place, row in enumerate(dict.fromkeys(row for pair in pairs for row in pair))}
        encounters = [measure(self.segment, reach, a, b, s) for a, b in pairs]
        shares = [self._share(a, b) for a, b in pairs]
        links = np.array([(places[a], places[b]) for a, b in pairs])
        slacks = [self._slack(queue, *pair, found, s) for pair, found in zip(pairs, encounters, strict=True)]
        for a, b in pairs:
            self._partners[a][b] = self._partners[b][a] = None
        if any(slacks):
            place = int(np.argmax(slacks))
            if released := self._release(queue, decisions[place], encounters[place], slacks[place], s):
                return released  # the other pairs are found again, if they still close
        kicks, shifts = rebound(self.segment, reach, np.array(list(places)), links, np.array(shares), restitution, s)
        for ((a, b), rule, outcome, _), found, share, kick, slack in zip(
            decisions, encounters, shares, kicks.tolist(), slacks, strict=True
        ):
            lost = self.mass.item(a) * share * kick * (1 - restitution) * found.closing / 2
            together = reach.item(a) + reach.item(b)
            is_clean = not found.resting and found.overlap < _GRAZE * together
            self.impacts.append(
                Impact(s, (a, b), together, found, rule.event, outcome, lost, found.resting, kick * is_clean)
            )
            queue.note_bounce(a, b, s, may_wait=bool(slack) or not is_clean)
        return dict(zip(places, shifts.tolist(), strict=True))

    def _slack(self, queue: ContactQueue, a: int, b: int, found: Encounter, s: float) -> float:
        """If they have hardly parted since their last bounce: the gap up to which others are jammed with them."""
        together, interval = queue.search.radius.item(a) + queue.search.radius.item(b), queue.since_bounce(a, b, s)
        # A body without mass does not slow those that crush it, so it would take far too long to get that tight.
        is_loose = found.resting or not (self.mass.item(a) and self.mass.item(b))
        tight = together * (SKIN if is_loose else _TIGHT)
        return 4 * tight if interval < 1 and abs(found.closing * interval * self.segment.span) <= tight else 0.0

    def _release(
        self, queue: ContactQueue, decision: _Decision, found: Encounter, slack: float, s: float
    ) -> dict[int, float]:
        """Endless bounces use up all the closing speed, unless they are elastic. Returns the shifts, if it is a jam."""
        (a, b), reach, restitution = decision.pair, queue.search.radius, float(decision.contact.restitution == 1)
        count = self._jams[0] if s - self._jams[1] <= SIMULTANEOUS else 0
        if count > _MOST_JAMS:
            return {}
        around = [self.mass.item(row) for row in (*self._partners[a], *self._partners[b])]
        if found.resting and not self._enclosures and max(around) <= _ALIKE * min(around):
            return {}
        is_crushed = pressing_mass(self.mass[list(self._partners)], bool(self._enclosures)) > _CRUSHING * min(around)
        most = math.inf if is_crushed else _HEAP
        jam = find_jam(self.segment, reach, self._radius, self._partners, self._walls, a, slack, s, most)
        if jam is None or (released := release(self.segment, jam, self.mass, restitution, s)) is None:
            return {}
        self._jams, (shifts, lost) = (count + 1, s), released
        self._note_moved(jam.rows.tolist())
        together, event = reach.item(a) + reach.item(b), decision.rule.event
        self.impacts.append(Impact(s, (a, b), together, found, event, decision.outcome, lost, found.resting))
        queue.note_bounce(a, b, s, may_wait=False)
        return dict(zip(jam.rows.tolist(), shifts.tolist(), strict=True))


def _ask(world: "World", rules: list[ContactRule], contact: Contact) -> tuple[ContactRule, str | None]:
    for rule in rules:
        outcome = call(world, rule, rule.resolve, contact)
        if outcome and isinstance(outcome, str):
            return rule, outcome
        if outcome is not None or contact.is_left_to_engine:
            raise failure(rule, SceneError("`resolve` must return the outcome's name, as in `return contact.merge()`"))
    return rules[0], None


def _without(reach: Floats, rows: list[int]) -> Floats:
    reach = reach.copy()
    reach[rows] = ABSENT
    return reach
