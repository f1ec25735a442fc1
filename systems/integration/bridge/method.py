"""The bridge as an integrator. While no pair is too quick for the step, it is velocity Verlet."""

from functools import partial

import numpy as np

from gravwell.engine.io.world import World
from gravwell.engine.numerics.arrays import Floats
from gravwell.engine.physics.contacts.rule import RuleGroup, rule_groups, widest_reach
from gravwell.engine.physics.gravity import has_newtonian_pairs
from gravwell.engine.physics.paths.path import Spline
from gravwell.engine.physics.paths.watching import watched_rows
from gravwell.systems.integration.bridge.plan import Plan, Planner, clumped, field_of
from gravwell.systems.integration.bridge.step import Step
from gravwell.systems.integration.fixed_step import others_at, rate_at
from gravwell.systems.integration.impacts import step_to_impact
from gravwell.systems.integration.method import MOST_STALLS, standing_contact, time_to_stop
from gravwell.systems.integration.verlet import Verlet


class Bridge(Verlet):
    """Its memory holds the `step` that is allowed and, if the tree does not see the bodies as they are, its view."""

    def advance(self, world: World, stops: Floats) -> Spline:
        return step_to_impact(world, float(stops[0]), self.memory, partial(self._step_towards, world), is_coarse=False)

    def _step_towards(self, world: World, stop: float) -> Spline:
        memory, rules = self.memory, rule_groups(world)
        is_fresh = not (self.is_under_way(world) or world.schedule.softening) and has_newtonian_pairs(world)
        if is_fresh and (stacked := standing_contact(world, rules, memory)) is not None:
            return stacked
        planner = Planner(world, widest_reach(rules), memory)
        plan = planner.plan(stop)
        if len(plan.groups.rows):
            path = self._with_groups(world, plan, rules)
        else:
            total, rate = plan.field if plan.others is None else plan.field + plan.others, self._first_rate(world)
            path = self.step_from(world, plan.end, total, rate)
            carried = {name: value for name, value in memory.arrays.items() if name in ("external_rate", "gravity")}
            memory.arrays, memory.is_split, memory.stalls = carried, False, 0
        memory.arrays["step"] = np.array([planner.longest])
        return path

    def _with_groups(self, world: World, plan: Plan, rules: list[RuleGroup]) -> Spline:
        memory, start, end, way = self.memory, world.time, plan.end, world.direction
        step, stalls, has_met = Step(world, plan, rules), 0, False
        states, contact = step.drift(world, end, rules)
        if contact is not None:  # the step ends there, so the first kick is shorter, which moves the contact a little
            step.open((contact.time - start) / 2)
            latest, end = end, contact.time
            if (contact := step.drift(world, latest, rules)[1]) is not None:
                end, stalls = time_to_stop(*contact.block, contact.time, memory.stalls * (contact.block[0] == start))
                has_met = stalls <= MOST_STALLS
            states = step.drift(world, end := way * min(way * end, way * latest), [])[0]
        position, velocity, inner = states
        span, closing = end - start, end - start - step.opening
        predicted = position, velocity + closing * step.kick
        others = others_at(world, end, *predicted)
        crowd = clumped(plan.groups, position, velocity, step.gm, plan.dominant, step.softening, plan.end - start)
        field = field_of(world, end, crowd, plan.dominant)
        kick = step.kick_at(span, field, crowd, others)
        step.inside.leave_out(kick, world, end, *predicted, others)
        velocity += closing * kick
        path = Spline([start, end], [step.position, position], [step.velocity, velocity])
        if not span:
            path = path.head(0)
        rate = rate_at(world, end, position, velocity, others)
        path.external = world.external + span * (self._first_rate(world) + rate) / 2
        path.final_acceleration, path.ends_in_contact = kick + inner, has_met
        path.source, path.is_one_step = step, False
        path.unresolved = plan.linked[:0] if stalls > MOST_STALLS else plan.linked
        if span and (detail := step.detail(path, watched := watched_rows(world), plan.linked)) is not None:
            path.detail, detail.entities = detail, world.columns.entity[watched]
        memory.stalls, memory.is_split, memory.arrays = stalls, True, {"external_rate": rate}
        memory.arrays |= {"field": field, "leaders": crowd.leader_rows().astype(float)}
        memory.arrays |= {} if others is None else {"others": others}
        return path

    def _first_rate(self, world: World) -> Floats:
        if "external_rate" in self.memory.arrays:
            return self.memory.arrays["external_rate"]
        now = world.time, world.columns.position, world.columns.velocity
        return rate_at(world, *now, others_at(world, *now))
