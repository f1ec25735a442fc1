"""`mode: soft`. While any bodies may touch, this moves them all, and otherwise leaves them to the integrator.

A step is velocity Verlet in the slow forces. Their values at its start act through its many contact steps, and a kick
at its end makes up for their change. Whole kicks at both ends, as in r-RESPA, would set a resting pile ringing.
"""

import math

import numpy as np

from gravwell.engine.ecs.calls import call
from gravwell.engine.io.world import World
from gravwell.engine.numerics.arrays import Floats, Ints
from gravwell.engine.physics.contacts.wall import enclosures
from gravwell.engine.physics.heat import Dissipation
from gravwell.engine.physics.paths.path import Spline
from gravwell.engine.physics.soft.law import damping_ratio
from gravwell.engine.physics.soft.parting import part
from gravwell.engine.physics.soft.spheres import Spheres
from gravwell.engine.physics.soft.springs import Springs
from gravwell.systems.collision.soft_gravity import Field, couple, field_at, moment
from gravwell.systems.collision.soft_memory import SoftMemory, soft_bodies

_RESTITUTION = 0.5
_FEW = 50  # among so many bodies, an integrator that adapts stops exactly at each contact
_AMPLE, _LEAST_HASTE = 200, 0.25  # fewer bodies get shorter contact steps, which cost them next to nothing
_SLACKEST = 1e-3  # radians a tick, for a spring that nothing has tried yet
_SHORTEST = 1e-7  # of a tick
_LEEWAY = 1.5  # on the fastest contact so far, within which an overlap is its work and not an edit's


def advance(world: World, end: float, memory: SoftMemory, overlap: float, restitution: float | None) -> Spline | None:
    """One step towards `end`. The memory changes only once nothing can fail."""
    columns, way, rows = world.columns, world.direction, np.flatnonzero(soft_bodies(world))
    if not columns.radius[rows].any():
        memory.let_go(world)
        return None
    walls = [wall for wall in enclosures(world) if not wall.removes]
    # Backwards is forwards with the velocities reversed, so dashpots take energy either way.
    bodies = columns.position[rows], way * columns.velocity[rows], columns.mass[rows], columns.radius[rows]
    springs = Springs(overlap, memory.least_speed, _SLACKEST / world.dt)
    spheres = Spheres(*bodies, world.G if world.schedule.gravity else 0.0, springs, walls)
    is_fresh = world.edited or columns.forces_stale or not memory.is_moving
    if is_fresh and part(spheres, _LEEWAY * memory.fastest):
        memory.is_moving = True
        return _put_apart(world, rows, spheres)
    if not memory.has_neighbours and not _may_touch(world, rows, spheres, end):
        memory.let_go(world)
        return None

    if is_fresh:
        field = field_at(world, world.time, columns.position, columns.velocity)
    else:
        field = Field(columns.acceleration, memory.smooth, memory.external_rate, memory.pace)
    steps = math.ceil(abs(end - world.time) * min(field.pace, 1 / (_SHORTEST * world.dt)))
    if steps > 1 and (sooner := world.time + (end - world.time) / steps) != world.time:
        end = sooner
    span = end - world.time
    spheres.feel(field.total[rows], field.smooth[rows])
    haste = min(max(len(rows) / _AMPLE, _LEAST_HASTE), 1.0)
    spheres.move(abs(span), damping_ratio(_RESTITUTION if restitution is None else restitution), haste)
    position = columns.position + span * (columns.velocity + span / 2 * field.total)
    velocity = columns.velocity + span * field.total
    position[rows], moving = spheres.motion
    pushed = way * moving - velocity[rows]
    velocity[rows] = way * moving
    if spheres.work and not walls:
        # Contacts bend the paths, on which the field that stood still then has a torque. It would slow a pile's spin.
        mass, size = columns.mass[rows], np.sqrt(np.einsum("ij,ij->i", pushed, pushed))
        velocity[rows] += couple(position[rows], mass, size, span**2 / 12 * moment(pushed, mass, field.total[rows]))
    after = field_at(world, end, position, velocity)
    velocity += span / 2 * (after.total - field.total)

    path = Spline([world.time, end], [columns.position, position], [columns.velocity, velocity])
    path.final_acceleration = after.total
    path.external = world.external + span / 2 * (field.external_rate + after.external_rate)
    path.external[0] += spheres.work
    if walls:
        path.external[1:] += _given_by_walls(path, columns.mass, field.total, after.total)
    memory.is_moving, memory.has_neighbours, memory.fastest = True, spheres.has_neighbours, spheres.fastest
    memory.least_speed, memory.smooth, memory.external_rate, memory.pace = spheres.springs.least_speed, *after[1:]
    if len(warmed := np.flatnonzero(spheres.heat)):
        world.emit(Dissipation(columns.entity[rows[warmed]], spheres.heat[warmed]))
    return path


def _may_touch(world: World, rows: Ints, spheres: Spheres, end: float) -> bool:
    integrator = world.schedule.integrator
    if len(world) <= _FEW and not world.schedule.walls and integrator and call(world, integrator, integrator.adapts):
        return spheres.may_touch(0.0)
    pull = world.accelerations[rows]
    spheres.feel(pull, pull)
    return spheres.may_touch(abs(end - world.time))


def _put_apart(world: World, rows: Ints, spheres: Spheres) -> Spline:
    """An edit, which takes no time."""
    columns = world.columns
    columns.begin_edit()
    path = Spline([world.time], columns.position[None].copy(), columns.velocity[None].copy())
    path.positions[0, rows], path.external = spheres.motion[0], world.external.copy()
    return path


def _given_by_walls(path: Spline, mass: Floats, before: Floats, after: Floats) -> Floats:
    """Of the totals after the energy: whatever the slow forces do not explain."""
    span, gained = path.times[1] - path.times[0], np.zeros(9)
    for sign, time, x, v, pull in zip(
        (-1, 1), path.times, path.positions, path.velocities, (before, after), strict=True
    ):
        motion = sign * v - span / 2 * pull
        gained += np.einsum("i,ij->j", mass, np.hstack([motion, np.cross(x, motion), sign * x - time * motion]))
    return gained
