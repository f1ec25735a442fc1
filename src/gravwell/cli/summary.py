"""What `gravwell run` prints when it has finished."""

import json
import math

from gravwell.cli.terminal import show
from gravwell.components.dimensions import ENERGY
from gravwell.engine.ecs.world import World
from gravwell.engine.health import final_health
from gravwell.engine.scene.units import describe

ERRORS = ("energy_error", "momentum_error", "angular_momentum_error", "center_of_mass_error")


def show_summary(world: World, seconds: float, as_json: bool) -> None:
    health = final_health(world)
    if as_json:
        figures = {name: getattr(health, name, math.nan) for name in ("energy", *ERRORS)}
        summary = {"time": world.time, "ticks": world.ticks, "bodies": len(world)}
        finite = {name: value if math.isfinite(value) else None for name, value in figures.items()}
        print(json.dumps(summary | finite | {"warnings": world.warnings, "notes": world.notes}))
        return
    show(f"time      {world.describe_time()} ({world.ticks:,} ticks, run in {seconds:.3g} s)")
    show(f"bodies    {len(world):,}")
    if health:
        show(f"energy    {describe(health.energy, ENERGY, world.units)}, relative error {health.energy_error:.1e}")
        show(f"monitor   {health.verdict}")
    if world.warnings:
        show(f"warnings  {len(world.warnings)}")
