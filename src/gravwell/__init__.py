"""gravwell: a gravity sandbox built like a game engine."""

import gc as _gc
from pathlib import Path as _Path

# A checkout without symbolic links (Windows) has the five source folders only at its top.
if not (_Path(__file__).parent / "engine").is_dir():
    __path__.append(str(_Path(__file__).parents[2]))

# These imports make no garbage, and searching them for it would take a tenth of their time.
_was_collecting = _gc.isenabled()
_gc.disable()
try:
    from gravwell import components, systems
    from gravwell.components import Component
    from gravwell.components.dimensions import Dimension
    from gravwell.components.fields import BodyName, Color, Vector, state
    from gravwell.engine.ecs.body import Body
    from gravwell.engine.ecs.events import Absorption, Collision
    from gravwell.engine.ecs.protocols import GravitySolver, Integrator
    from gravwell.engine.ecs.system import Force, ForceKernel, FrameSystem, Phase, System, on
    from gravwell.engine.ecs.world import World
    from gravwell.engine.errors import SceneError, SimulationError
    from gravwell.engine.gfx.frame import Frame
    from gravwell.engine.gfx.offscreen import picture
    from gravwell.engine.opening import load
    from gravwell.engine.registry import BUILT_IN as _BUILT_IN
    from gravwell.engine.scene import generators as _generators
    from gravwell.engine.scene.generator import Bodies, Generator
finally:
    if not _gc.get_freeze_count():  # count all that they made as old, or it would be searched straight away
        _gc.freeze()
        _gc.unfreeze()
    if _was_collecting:
        _gc.enable()

__all__ = [
    "Absorption",
    "Bodies",
    "Body",
    "BodyName",
    "Collision",
    "Color",
    "Component",
    "Dimension",
    "Force",
    "ForceKernel",
    "Frame",
    "FrameSystem",
    "Generator",
    "GravitySolver",
    "Integrator",
    "Phase",
    "SceneError",
    "SimulationError",
    "System",
    "Vector",
    "World",
    "load",
    "on",
    "picture",
    "state",
]

for _module in (components, systems, _generators):
    _BUILT_IN.add_module(_module)
