"""What is public in Python: the reference shows it, and the tests hold it to its pinned names."""

import dataclasses
import inspect

import gravwell
from gravwell.engine.astro.elements import Orbit
from gravwell.engine.ecs.commands import Commands
from gravwell.engine.gfx.drawing import Drawing
from gravwell.engine.io.notebook.recording import Recording
from gravwell.engine.runs.chaos import Chaos
from gravwell.engine.window.frame import WindowFrame
from gravwell.engine.window.input import Drag, Input
from gravwell.engine.world.health import Health
from gravwell.engine.world.query import Query
from gravwell.engine.world.recording import Track
from gravwell.engine.world.snapshot import Snapshot
from gravwell.systems.lensing import trace_rays

FUNCTIONS = [value for name in gravwell.__all__ if inspect.isfunction(value := getattr(gravwell, name))] + [trace_rays]

# The public members of each class, beside the fields of those in RECORDS. The rest are internal.
MEMBERS: dict[type, str] = {
    gravwell.World: "time ticks dt G c rng step run record transits periapses partial "
    "positions velocities masses accelerations radii entities names orbits query spawn spawn_many remove recenter "
    "energy angular_momentum systems system add_system remove_system run_system on emit events "
    "warn warnings note notes view copy save export to_pandas plot to_rebound active "
    "commands elapsed targets edited path acceleration_at",
    gravwell.Body: "position velocity mass radius name acceleration accelerate orientation id entity row add discard "
    "orbit set_orbit",
    Orbit: "longitude_of_periapsis mean_longitude",
    Recording: "times ids positions velocities masses radii stopped_by orbits to_pandas plot animate",
    Track: "orbit",
    Chaos: "megno lyapunov_time times megnos",
    Health: "",
    gravwell.Collision: "",
    gravwell.Absorption: "",
    gravwell.Escape: "",
    gravwell.Breakup: "id name cause torn_by",
    gravwell.Notice: "",
    gravwell.Dissipation: "",
    gravwell.SceneError: "",
    gravwell.SimulationError: "",
    gravwell.Component: "",
    gravwell.Dimension: "",
    gravwell.Merge: "KEEP SUM MASS_WEIGHTED",
    gravwell.components.Position: "x",
    gravwell.components.Mass: "value",
    gravwell.System: "process phase before after affects_motion check_world before_run due_in next_stop at_stop "
    "watched_rows advise publish",
    gravwell.Phase: " ".join(gravwell.Phase.__members__),
    Query: "position velocity mass radius acceleration entities rows accelerate",
    Commands: "spawn spawn_many remove add_component remove_component",
    gravwell.Force: "uses_velocity is_smooth numba_kernel kernel_among potential_energy before_advance",
    gravwell.GravitySolver: "softening potentials is_exact is_newtonian accelerations",
    gravwell.Integrator: "step advance natural_dt adapts",
    gravwell.Path: "at bounds closest_approach",
    gravwell.Spline: "of",
    gravwell.ContactRule: "resolve reach bounces breaks may_break move_bodies held_apart",
    gravwell.Contact: "time position normal speed ids masses bodies merge bounce",
    gravwell.Generator: "generate",
    gravwell.Bodies: "",
    gravwell.FrameSystem: "process components",
    gravwell.Frame: "snapshot draw selected size clock interactive context use_target",
    WindowFrame: "panel edit input",
    Input: "chords keys_down pointer motion drag wheel",
    Drag: "start position delta began moved ended",
    Snapshot: "time ticks dt G ids positions velocities accelerations masses radii names row_of events extras having",
    Drawing: "line segments circle arrow marker text fill screen_line screen_text screen_fill screen_marker",
}
RECORDS = [Orbit, Track, Health, gravwell.Collision, gravwell.Absorption, gravwell.Escape, gravwell.Breakup]
RECORDS += [gravwell.Notice, gravwell.Dissipation, gravwell.Dimension, gravwell.Bodies]
CONSTRUCTED = [gravwell.World, gravwell.Path, gravwell.Spline]

# How a program comes by the objects whose classes it does not import.
REACHED_BY: dict[type, str] = {
    Orbit: "body.orbit()",
    Recording: "world.record()",
    Track: "recording[name]",
    Chaos: "gravwell.chaos(world)",
    Health: 'world.system("monitor").report(world)',
    Query: "world.query()",
    Commands: "world.commands",
    WindowFrame: "frame",
    Input: "frame.input",
    Drag: "frame.input.drag",
    Snapshot: "frame.snapshot",
    Drawing: "frame.draw",
}


def members_of(kind: type) -> list[str]:
    fields = [field.name for field in dataclasses.fields(kind)] if kind in RECORDS else []
    return fields + MEMBERS[kind].split()
