"""From a scene file to a World that is ready to run."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from gravwell.components.base.fields import Mark
from gravwell.engine.astro.units import Units
from gravwell.engine.io.catalog.spawning import add_relativity
from gravwell.engine.io.formats.data import read_data
from gravwell.engine.io.formats.document import Node
from gravwell.engine.io.formats.files import folder_of
from gravwell.engine.io.plugins.loading import Plugin, build_registry
from gravwell.engine.io.plugins.trust import Trust
from gravwell.engine.io.scene.attachments import attach_files
from gravwell.engine.io.scene.built_in import find_scene
from gravwell.engine.io.scene.camera import check_camera
from gravwell.engine.io.scene.entries import read_entry
from gravwell.engine.io.scene.lessons import add_lesson
from gravwell.engine.io.scene.lint import lint
from gravwell.engine.io.scene.outside import note_outside_files
from gravwell.engine.io.scene.population import populate
from gravwell.engine.io.scene.real_entries import Listed, with_satellites
from gravwell.engine.io.scene.source import Source, read_source
from gravwell.engine.io.scene.spec import Settings, UnitNames
from gravwell.engine.io.scene.system_list import add_systems, check_systems
from gravwell.engine.io.scene.timestep import default_dt
from gravwell.engine.io.scene.validation import Validator
from gravwell.engine.world.info import SceneInfo
from gravwell.engine.world.state import AnyWorld
from gravwell.engine.world.view import View
from gravwell.engine.world.world import World


def load_scene(
    kind: type[AnyWorld],
    scene: str | Mapping[str, object],
    *,
    trust: Trust = False,
    plugins: Iterable[Plugin] = (),
    overrides: Sequence[str] = (),
) -> AnyWorld:
    """`scene` is a file, a built-in name or data. No plugin runs before its settings have been checked."""
    source = read_source(find_scene(scene) if isinstance(scene, str) else read_data(scene, "scene"), overrides)
    validator = Validator(_units(source))
    settings = validator.build(Settings, source.root.holding(source.settings))
    world = _empty_world(kind, source, settings, validator.units)

    named = [(folder_of(node) / node.as_text(), node.where) for node in source.plugins]
    world.registry = build_registry(plugins, named, trust)
    world.sources += [file for file, _ in named if file.is_symlink()]  # the registry knows only their targets
    for warning in world.registry.warnings:
        world.warn(warning)

    places = add_systems(world, source.systems, validator)
    listed = _listed(source, _epochs(source, settings, validator), world)
    entries = [read_entry(item.node, world, validator, item.real) for item in listed]
    if any(entry.real and entry.real.in_true_place for entry in entries):
        add_relativity(world)
    attach_files(world, validator.references)
    populate(world, entries, [item.epoch for item in listed], validator.references[Mark.BODY], settings.recenter)
    if trust is not True and source.files:
        typed = [] if isinstance(scene, str) else source.root.texts()
        note_outside_files(world, [*(file for file, _ in named), *map(Path, typed)], overrides)
    check_camera(world, source.settings.get("camera"))
    if settings.recenter:
        world.recenter()
    if settings.dt is None:
        world.dt = default_dt(world)
        world.info.automatic_dt = not isinstance(scene, str)
    check_systems(world, places, source.root)
    lint(world, entries)
    add_lesson(world, settings.lesson, source.settings.get("lesson"))
    return world


def _units(source: Source) -> Units | None:
    units = _read_units(source.settings.get("units"))
    for before, after in source.unit_changes:
        if _read_units(before) != _read_units(after):
            raise after.error(
                "units: the scene that this one extends has other units, which would change what its numbers "
                "mean: leave this out, and write quantities with their own unit, as in `30 km/s`"
            )
    for key in ("G", "c"):
        if units and (node := source.settings.get(key)) and node.value is not None:
            raise node.error(f"`units` fixes G and c: leave out `{key}`, or leave out `units`")
    return units


def _read_units(node: Node | None) -> Units | None:
    if node is None or node.value is None:
        return None
    return Units(**Validator().build(UnitNames, node).model_dump())


def _empty_world(kind: type[AnyWorld], source: Source, settings: Settings, units: Units | None) -> AnyWorld:
    world = kind(settings.dt or 1.0, G=None if units else settings.G, c=settings.c, units=units, seed=settings.seed)
    world.info = SceneInfo(
        name=settings.name or (source.files[0].stem if source.files else ""),
        description=settings.description or "",
        duration=settings.duration,
        epoch=settings.epoch,
        seed=settings.seed,
    )
    world.view = View(camera=settings.camera, visuals=settings.visuals)
    world.sources = source.files.copy()
    return world


def _epochs(source: Source, settings: Settings, validator: Validator) -> list[float | None]:
    """For each entry. Bodies from a scene without an epoch take the first that follows."""
    epochs, epoch, last = [], settings.epoch, source.settings.get("epoch")  # `now` is read only once
    for node in reversed(source.epochs):
        if node and node is not last:
            epoch, last = validator.build(Settings, source.root.holding({"epoch": node})).epoch, node
        epochs.append(epoch)
    return epochs[::-1]


def _listed(source: Source, epochs: list[float | None], world: World) -> list[Listed]:
    if "catalog" in world.registry.components:  # a plugin's component wins
        return list(map(Listed, source.bodies, epochs))
    return with_satellites(source.bodies, epochs)
