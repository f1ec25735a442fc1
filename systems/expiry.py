"""Removes bodies whose time is up."""

import math

import numpy as np

from gravwell.components import Expiry
from gravwell.engine.ecs.system import RARELY, System
from gravwell.engine.io.world import World
from gravwell.engine.world.clock import ON_GRID

MOST_STOPS = 32  # in a tick; a denser stream goes in as many groups


class ExpirySystem(System):
    """Removes each body that has an `expiry` when that time comes.

    Where over 32 expire in a tick, each goes within a 32nd of a tick of its time.
    """

    def due_in(self, world: World) -> int:
        return RARELY

    def next_stop(self, world: World) -> float | None:
        times = world.query(Expiry)[Expiry].at
        if world.direction < 0 or not len(times):
            return None
        first, step = float(times.min()), world.dt / MOST_STOPS
        is_dense = first > world.time and np.count_nonzero(times < first + world.dt) > MOST_STOPS
        return math.ceil(first / step - ON_GRID) * step if is_dense else first

    def at_stop(self, world: World) -> None:
        bodies = world.query(Expiry)
        now = world.time + 4 * (ON_GRID * world.dt + math.ulp(world.time))
        world.commands.remove(bodies.entities[bodies[Expiry].at <= now])
