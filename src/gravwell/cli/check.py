"""`gravwell check`: loads a scene and says how it would run."""

import numpy as np

from gravwell.cli.options import PluginOption, SceneArgument, SetOption, TrustOption, open_world
from gravwell.cli.terminal import show
from gravwell.components.base.dimensions import TIME
from gravwell.components.base.model import parameter_values
from gravwell.engine.astro.dates import format_epoch
from gravwell.engine.astro.units import describe
from gravwell.engine.ecs.calls import call
from gravwell.engine.ecs.hooks import defines
from gravwell.engine.ecs.system import System, key_of
from gravwell.engine.io.world import World


def command(
    scene: SceneArgument, overrides: SetOption = None, plugin: PluginOption = None, trust: TrustOption = False
) -> None:
    """Check a scene. Prints its systems, what `auto` chose, its dt, and any quicker way to run it."""
    world = open_world(scene, overrides, plugin, trust)
    world.check()
    massless = int(np.count_nonzero(world.masses == 0))
    show(f"{world.info.name or scene}: OK")
    show(f"bodies    {len(world):,}" + (f" ({massless:,} massless)" if massless else ""))
    if world.units:
        show(f"units     {world.units.length}, {world.units.time}, {world.units.mass}")
    show(f"G         {world.G:.10g}")
    if world.c:
        show(f"c         {world.c:.10g}")
    if world.info.epoch is not None:
        show(f"epoch     {format_epoch(world.info.epoch)}")
    if world.time:
        show(f"time      {_time(world, world.time)}")
    show(f"dt        {_time(world, world.dt)}")
    show(f"duration  {_time(world, world.end_time() - world.time)}")
    if lesson := world.info.lesson:
        show(f"lesson    {len(lesson.steps)} step{'s' * (len(lesson.steps) > 1)}")
    show("systems")
    width = max((len(key_of(system)) for system in world.systems), default=0)
    for system in world.systems:
        show(f"  {system.phase.name.lower():10} {key_of(system):{width}}  {_settings(world, system)}".rstrip())
    for system in world.systems:
        if system.enabled and defines(system, System.advise) and (advice := call(world, system, system.advise)):
            show(f"advice    {advice}")


def _time(world: World, time: float) -> str:
    if not world.units:
        return f"{time:.10g}"
    exact, readable = f"{time:.10g} {world.units.time}", describe(time, TIME, world.units)
    return exact if readable.endswith(f" {world.units.time}") else f"{exact} ({readable})"


def _settings(world: World, system: System) -> str:
    if not system.enabled:
        return "off"
    values = {name: value for name, value in parameter_values(system).items() if name not in System.model_fields}
    settings = ", ".join(f"{name}: {value}" for name, value in values.items() if value is not None)
    choice = system.describe_choice(world)
    return f"{settings}  ->  {choice}" if choice else settings
