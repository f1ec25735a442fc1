"""The settings, systems and lesson of an exported scene, and its file."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

import yaml

from gravwell.components import Expiry
from gravwell.components.base.dimensions import TIME
from gravwell.engine.astro.dates import format_epoch, parse_epoch
from gravwell.engine.astro.units import unit_size
from gravwell.engine.ecs.system import System, scene_name
from gravwell.engine.errors import SceneError
from gravwell.engine.io.output import check_output, check_suffix, replacing
from gravwell.engine.io.plugins.trust import BUILT_IN_SCENES
from gravwell.engine.io.scene.camera import camera_references
from gravwell.engine.io.scene.export.bodies import BodyWriter
from gravwell.engine.io.scene.export.destination import Destination
from gravwell.engine.io.scene.lessons import changing_steps, check_lesson
from gravwell.engine.io.scene.outside import require_sharing
from gravwell.engine.io.scene.spec import FORMAT
from gravwell.engine.io.scene.system_list import default_role, default_systems
from gravwell.engine.io.scene.validation import scene_values
from gravwell.engine.world.lesson import Lesson
from gravwell.engine.world.needed_systems import needed_names
from gravwell.engine.world.state import capture, world_from
from gravwell.engine.world.view import BODY_KEYS, View
from gravwell.engine.world.world import World


@runtime_checkable
class Timed(Protocol):
    """A system with times among its parameters."""

    def counted_from_now(self, world: World) -> System:
        """A copy that does from time 0 what this one would do from now on."""


def export_scene(world: World, path: Path, trust: bool = False) -> None:
    """As JSON if the name ends in .json, else as YAML. Tables and pictures go beside it, under its name."""
    require_sharing(world, path, trust)
    check_output(path, world.inputs)
    check_suffix(path, "a scene", [".yaml", ".yml", ".json"])
    lesson = world.info.lesson
    if lesson is None or _can_start(world, lesson):
        _write(world, path, lesson)
        return
    now = path.with_name(f"{path.name}.now{path.suffix}")
    check_output(now, world.inputs)
    _write(world, now, None)
    _write(world_from(World, lesson.start, world.sources), path, lesson)
    world.note(f"{path} has the lesson from its start, and {now.name} beside it has this moment")


def _can_start(world: World, lesson: Lesson) -> bool:
    """Whether the steps would still be right if they were worked out from this moment."""
    start = lesson.start
    if any(step.set or step.at is not None or step.until is not None for step in lesson.steps) and (
        (world.time, world.G, world.c) != (start.clock.time, start.G, start.c)
        or (lesson.place is not None and changing_steps(lesson, lesson.place))
    ):
        return False
    try:
        check_lesson(Lesson(lesson.steps, capture(world)))
    except SceneError:  # a body that they name is gone
        return False
    return True


def _write(world: World, path: Path, lesson: Lesson | None) -> None:
    scene = _Exporter(world, path, lesson).scene()
    if path.suffix.lower() == ".json":
        text = json.dumps(scene, indent=1, ensure_ascii=False) + "\n"
    else:
        text = yaml.dump(
            scene, Dumper=yaml.CSafeDumper, default_flow_style=None, sort_keys=False, allow_unicode=True, width=120
        )
    with replacing(path) as partial:
        partial.write_text(text, "utf-8")
    if world.time:
        world.note(f"{path} starts at time 0, with what is still to come counted from there; a save keeps the clock")


class _Exporter:
    def __init__(self, world: World, path: Path, lesson: Lesson | None) -> None:
        self.world, self.path, self.steps = world, path, lesson.steps if lesson else ()
        is_changed = lesson and lesson.place is not None and any(any(step.parts_of_view()) for step in self.steps)
        self.view: View = lesson.start.view if lesson and is_changed else world.view
        # Units fix G and c, so a world where those were edited is written in plain numbers.
        units = world.units
        self.units = units if units and (units.G, units.c) == (world.G, world.c) else None
        self.destination = Destination(world, path)
        self.bodies = BodyWriter(self.destination, self.units)

    def scene(self) -> dict[str, Any]:
        world, units = self.world, self.units
        scene = {
            "format": FORMAT,
            "name": world.info.name,
            "description": world.info.description,
            "units": units and {"length": units.length, "time": units.time, "mass": units.mass},
            "G": None if units else world.G,
            "c": None if units else world.c,
            "epoch": self._epoch(),
            "dt": world.dt,
            "duration": world.info.duration,
            "seed": world.info.seed or None,
            "plugins": [self._plugin(file) for file in world.registry.plugin_files],
            "systems": list(self._systems()),
            "camera": self._camera(),
            "visuals": self._visuals(),
            "lesson": self.steps and {"steps": [step.as_written() for step in self.steps]},
        }
        given = {key: value for key, value in scene.items() if value or value == 0}
        return given | {"bodies": list(self.bodies.entries())}

    def _plugin(self, file: Path) -> str:
        """A built-in one is copied, since the install may move. Others are relative, if they share a folder."""
        folder = self.path.resolve().parent
        if file.is_relative_to(BUILT_IN_SCENES):
            return self.destination.write_beside(file.name, file.read_bytes())
        is_near = file.parts[:2] == folder.parts[:2] or file.is_relative_to(folder)
        return Path(os.path.relpath(file, folder)).as_posix() if is_near else str(file)

    def _epoch(self) -> str | None:
        if self.world.info.epoch is None or self.units is None:
            return None
        date = self.world.info.epoch + self.world.time / unit_size("day", TIME, self.units)
        return format_epoch(date) if parse_epoch(format_epoch(date)) == date else f"JD {date!r}"

    def _systems(self) -> Iterator[Any]:
        known, defaults = self.world.registry.systems, default_systems(self.world.registry)
        for name in (*defaults, *needed_names(self.world)):
            if not any(isinstance(system, default_role(name, known[name])) for system in self.world.schedule):
                yield {name: False}
        for running in self.world.schedule:
            system = running.counted_from_now(self.world) if isinstance(running, Timed) else running
            if self.destination.is_orphaned(system):
                continue
            name, values = scene_name(type(system)), self.destination.values(system)
            if values:
                yield {name: False if values == {"enabled": False} else values}
            elif name not in defaults:
                yield name
        listed = {scene_name(type(system)) for system in self.world.schedule}
        if self.bodies.expiries and scene_name(Expiry) not in listed:
            yield scene_name(Expiry)

    def _visuals(self) -> dict[str, Any]:
        visuals = self.view.visuals.clone()
        if visuals.subject and visuals.subject not in self.world:
            visuals.subject = None
        return scene_values(visuals)

    def _camera(self) -> dict[str, Any]:
        camera = self.view.camera.clone()
        references = camera_references(self.world, camera.references())
        for key in BODY_KEYS:
            setattr(camera, key, references.get(getattr(camera, key)))
        camera.frame = tuple(references[name] for name in camera.frame if references.keys() >= set(camera.frame))
        return scene_values(camera)
