"""Making the bodies of an entry: a single one, a real one, or those of a generator, a table or an import."""

import inspect
from pathlib import Path
from typing import Any

import numpy as np

from gravwell.components import BlackHole, Trail
from gravwell.components.base.component import check_rows
from gravwell.components.base.dimensions import LENGTH, MASS, SPEED
from gravwell.components.render import KINDS, NO_COLOR, color_values, kind_code
from gravwell.engine.astro.spheres import radius_of
from gravwell.engine.astro.units import unit_size
from gravwell.engine.ecs.system import scene_name
from gravwell.engine.errors import SceneError, blame
from gravwell.engine.io.catalog.spawning import NEEDS_UNITS
from gravwell.engine.io.formats.ephemeris import GM_SUN, Ephemeris
from gravwell.engine.io.formats.files import folder_of, require_file
from gravwell.engine.io.formats.jpl_horizons import read_horizons
from gravwell.engine.io.formats.mpc import read_mpc
from gravwell.engine.io.formats.tables import Table, read_table
from gravwell.engine.io.scene.element_tables import table_rows
from gravwell.engine.io.scene.entries import Entry, real_components
from gravwell.engine.io.scene.generators.crowd import Crowd
from gravwell.engine.io.scene.generators.rings import Circling
from gravwell.engine.io.scene.groups import Directory, Group
from gravwell.engine.io.scene.real_entries import RealEntry
from gravwell.engine.io.scene.spec import HorizonsSpec, MpcSpec, TableSpec
from gravwell.engine.limits import check_body_count
from gravwell.engine.physics.columns import checked
from gravwell.engine.world.generator import Bodies, Generator
from gravwell.engine.world.world import World

_CENTRED = "`around` centres these bodies already: leave out `orbit`, `position` and `velocity`"


def make_group(entry: Entry, world: World, epoch: float | None, directory: Directory) -> Group:
    """Its bodies about their own origin. `directory` has the groups that are made already."""
    spec = entry.spec
    if entry.generator:
        group = _generated(entry, entry.generator, world)
    elif isinstance(spec, TableSpec):
        group = _tabulated(entry, spec, world, epoch, directory)
    elif isinstance(spec, HorizonsSpec | MpcSpec):
        group = _imported(entry, spec, world, epoch)
    elif entry.real:
        group = _real(entry, entry.real, world)
    else:
        group = _blank(entry, 1, "planet")
    if len(group) == 1 and spec.name:
        group.names = [spec.name]
    _apply_shared_keys(group, entry)
    return group


def _blank(entry: Entry, count: int, kind: str) -> Group:
    return Group(
        entry.node,
        entry.spec,
        mass=np.zeros(count),
        state=np.zeros((2, count, 3)),
        radius=np.zeros(count),
        kind=np.full(count, kind_code(kind), np.uint8),
        color=np.full((count, 3), NO_COLOR, np.float32),
        names=[],
        around=entry.spec.orbit.around if entry.spec.orbit else (),
    )


def _generated(entry: Entry, generator: Generator, world: World) -> Group:
    node = entry.node.value["generate"]
    if isinstance(generator, Crowd) and entry.spec.mass is not None:  # velocities must suit these masses
        generator = generator.model_copy(update={"body_mass": (entry.spec.mass,) * 2})
    try:
        group = _from_bodies(entry, generator.generate(world))  # type: ignore[arg-type]
    except Exception as error:
        if isinstance(error, SceneError):
            raise node.error(f"generate: {error}") from None
        what = f"in the generator used at {node.where}"
        raise SceneError(blame(error, inspect.getfile(type(generator)), what)) from error
    if isinstance(generator, Circling):
        if generator.around and entry.spec.gives_motion:
            raise node.error(_CENTRED)
        group.around, group.ring_axis = generator.around or group.around, generator.turned([0, 0, 1])
    return group


def _from_bodies(entry: Entry, bodies: Bodies) -> Group:
    if not isinstance(bodies, Bodies):
        raise SceneError(f"a generator must return gravwell.Bodies, not {type(bodies).__name__}")
    count = check_body_count(len(np.atleast_2d(bodies.position)))
    group = _blank(entry, count, bodies.kind if isinstance(bodies.kind, str) else "particle")
    columns: dict[str, Any] = {"position": group.state[0], "velocity": group.state[1], "mass": group.mass}
    columns |= {"radius": group.radius, "color": group.color}
    for name, column in columns.items():
        if getattr(bodies, name) is not None:
            column[:] = checked(name, getattr(bodies, name), column.shape)
    if not isinstance(bodies.kind, str):
        group.kind[:] = checked("kind", list(map(kind_code, bodies.kind)), (count,))
    if bodies.name is not None:
        if len(bodies.name) != count:
            raise SceneError(f"there are {len(bodies.name)} names for {count} bodies")
        group.names = [name and str(name) for name in bodies.name]
    return group


def _real(entry: Entry, real: RealEntry, world: World) -> Group:
    """It gets its true place once the scene's date and its other bodies are known."""
    group, body = _blank(entry, 1, real.body.kind), real.body
    group.components = real_components(real, entry.spec, entry.node, world)
    assert world.units
    group.mass[:] = body.mass_in(world.units, with_moons=real.in_true_place)
    group.radius[:], group.color[:] = body.radius_in(world.units), body.color or NO_COLOR
    group.names, group.real = [real.name], real
    return group


def _file(entry: Entry, key: str, world: World) -> Path:
    node = entry.node.value[key]
    path = require_file(folder_of(node) / node.as_text(), node.where)
    world.sources.append(path)
    return path


def _pass_on_messages(file: Table | Ephemeris, world: World) -> None:
    for note in file.notes:
        world.note(note)
    for warning in file.warnings:
        world.warn(warning)


def _tabulated(entry: Entry, spec: TableSpec, world: World, epoch: float | None, directory: Directory) -> Group:
    path = _file(entry, "table", world)
    has_mass = spec.mass is not None
    table = read_table(path, world.units, has_mass=has_mass, decimal=spec.decimal, encoding=spec.encoding)
    if spec.around and spec.gives_motion:
        raise entry.node.error(_CENTRED)
    table, is_particle, ephemeris = table_rows(table, entry.node, spec, directory, epoch, world)
    _pass_on_messages(table, world)
    group = _blank(entry, len(table.lines), "planet")
    group.kind[is_particle], group.ephemeris = kind_code("particle"), ephemeris
    group.around = group.around if ephemeris else spec.around or group.around
    group.state[:] = table.vectors("x", "y", "z"), table.vectors("vx", "vy", "vz")
    group.mass[:], group.radius[:] = table.vectors("mass", "radius").T
    try:
        palette = {text: color_values(text or None) for text in dict.fromkeys(table.colors)}
        if palette:
            group.color[:] = [palette[text] for text in table.colors]
    except SceneError as error:  # in a catalogue of stars, `color` means something else
        world.warn(f"{path}: column 'color' is ignored: {error}")
    group.names, group.source = table.names, (str(path), table.lines)
    return group


def _imported(entry: Entry, spec: HorizonsSpec | MpcSpec, world: World, epoch: float | None) -> Group:
    key = "horizons" if isinstance(spec, HorizonsSpec) else "mpc"
    node = entry.node.value[key]
    ephemeris = _ephemeris(entry, spec, _file(entry, key, world), epoch)
    if world.units is None:
        raise node.error(f"{key}: {NEEDS_UNITS}")
    if spec.gives_motion:
        raise node.error(f"{key}: the file gives the motion: leave out `orbit`, `position` and `velocity`")
    if ephemeris.gm is None and spec.mass is None:
        cause = ephemeris.doubts.get("mass", f"{ephemeris.path}: no mass in this file")
        raise node.error(f"{cause}: give one beside `horizons`, such as `mass: 0`")
    _pass_on_messages(ephemeris, world)
    for doubted, doubt in ephemeris.doubts.items():
        if getattr(spec, doubted) is None:
            world.warn(f"{doubt}: give `{doubted}` beside `horizons`")
    takes_all = isinstance(spec, MpcSpec) and spec.select is None
    group = _blank(entry, len(ephemeris.names), "particle" if takes_all else "planet")
    km, km_per_second = unit_size("km", LENGTH, world.units), unit_size("km/s", SPEED, world.units)
    group.state[:] = ephemeris.positions * km, ephemeris.velocities * km_per_second
    group.mass[:] = (ephemeris.gm or 0.0) / GM_SUN * unit_size("Msun", MASS, world.units)
    group.radius[:] = ephemeris.radius * km
    if ephemeris.names == ["Sun"]:
        group.kind[:] = kind_code("star")
    group.names, group.source = ephemeris.names, (str(ephemeris.path), ephemeris.lines)
    group.ephemeris = ephemeris
    return group


def _ephemeris(entry: Entry, spec: HorizonsSpec | MpcSpec, path: Path, epoch: float | None) -> Ephemeris:
    if isinstance(spec, HorizonsSpec):
        return read_horizons(path, epoch)
    try:
        return read_mpc(path, spec.select)
    except LookupError as error:
        raise entry.node.value["select"].error(f"select: {error}") from None


def _apply_shared_keys(group: Group, entry: Entry) -> None:
    spec = entry.spec
    if spec.mass is not None:
        group.mass[:] = spec.mass
    if spec.radius is not None:
        group.radius[:] = spec.radius
    if spec.density is not None:
        group.radius[:] = radius_of(group.mass, spec.density)
    if spec.kind:
        group.kind[:] = kind_code(spec.kind)
    if spec.render and spec.render.color:
        group.color[:] = spec.render.color

    wanted = {type(component): component for component in group.components} | entry.components
    is_crowd = entry.generator or isinstance(spec, TableSpec)
    if len(group) and not is_crowd and KINDS[group.kind[0]] != "particle":
        wanted.setdefault(Trail, Trail())
    if spec.kind == "black_hole" and wanted.get(BlackHole) is None:
        wanted[BlackHole] = BlackHole()
    group.components = [component for component in wanted.values() if component is not None]
    for component in group.components:
        try:
            check_rows(component, len(group))
        except SceneError as error:
            raise group.at(scene_name(type(component))).error(str(error)) from None
