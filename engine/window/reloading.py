"""Live reload: notices edited files, and carries a running world over to what they now say."""

import dataclasses
import sys
from collections.abc import Iterable
from pathlib import Path
from time import perf_counter
from typing import Any, TypeVar

import numpy as np
from pydantic_core import to_jsonable_python

from gravwell.components.base.model import Model, parameter_values, parameters, state_fields
from gravwell.engine.ecs.system import System, key_of, scene_name
from gravwell.engine.errors import SceneError
from gravwell.engine.io.saves.suffix import is_save
from gravwell.engine.io.world import World
from gravwell.engine.window.source import Source
from gravwell.engine.window.stage import Stage
from gravwell.engine.world.state import WorldState, capture

AnyModel = TypeVar("AnyModel", bound=Model)

_POLL_SECONDS = 0.15


class Watcher:
    """Reports a change once the files have stood still for one poll, since editors save in several steps."""

    def __init__(self, files: Iterable[Path]) -> None:
        self.files = tuple(files)
        self._loaded = self._seen = self._stamps()
        self._polled_at = perf_counter()

    def changed(self) -> bool:
        if perf_counter() - self._polled_at < _POLL_SECONDS:
            return False
        earlier, self._seen, self._polled_at = self._seen, self._stamps(), perf_counter()
        if self._seen != earlier or self._seen == self._loaded:
            return False
        self._loaded = self._seen
        return True

    def _stamps(self) -> list[tuple[int, int] | None]:
        return [_stamp(file) for file in self.files]


def _stamp(file: Path) -> tuple[int, int] | None:
    try:
        found = file.stat()
    except OSError:
        return None
    return found.st_mtime_ns, found.st_size


def reload(stage: Stage, source: Source) -> bool:
    """Load the files again, and say whether the scene had to restart. After an error, nothing has changed."""
    source = dataclasses.replace(source, agreed=source.agreed.union(stage.initial.registry.plugin_files))
    loaded = source.load()
    shown, new = stage.initial.view, capture(loaded)
    old, *later = stage.timeline.loaded_from(stage.world.ticks)
    restart = not (is_save(source.scene) or _same_bodies(stage.initial, new) or _same_bodies(old, new))
    if not restart and any(_all_but_bodies(state) != _all_but_bodies(new) for state in (old, *later)):
        stage.edit_from_files("reload", lambda world: _carry_over(stage, world, old, new), new)
    stage.source, stage.initial, stage.files = source, new, source.files_of(loaded)
    stage.world.sources, stage.dated_starts = loaded.sources, {}
    if restart:
        stage.reset("reload", asked_for=False)
    if not is_save(source.scene):
        for part in ("camera", "visuals"):
            for name, value in _changes(getattr(shown, part), getattr(new.view, part)).items():
                setattr(getattr(stage.view, part), name, value)
    return restart


def _carry_over(stage: Stage, world: World, old: WorldState, new: WorldState) -> None:
    """What the files have changed takes effect. All else, edits made in the window included, stays."""
    live = capture(world)
    earlier, running = ({key_of(system): system for system in state.systems} for state in (old, live))
    listed = {key_of(system): system for system in new.systems}
    systems = [_merged(earlier.get(key), system, running.get(key)) for key, system in listed.items()]
    added = [system for key, system in running.items() if key not in earlier and key not in listed]
    known = new.registry.systems
    systems += [_converted(system, known[name]) for system in added if (name := scene_name(type(system))) in known]
    components: dict[type, dict[int, Any]] = {}
    for kind, holders in live.components.items():
        if successor := _successor(kind, new):
            components[successor] = {body: _converted(part, successor) for body, part in holders.items()}
    epoch = (live if new.info.epoch == old.info.epoch else new).info.epoch  # a far date may have become the start
    info = new.info.model_copy(update={"epoch": epoch})
    kept = {"registry": new.registry, "files": live.files | new.files, "info": info}
    stage.put(dataclasses.replace(live, systems=systems, components=components, **kept))  # type: ignore[arg-type]
    if _laws(old) != _laws(new):
        world.columns.change_laws()
    if new.G != old.G:
        world.G = new.G
    if new.c != old.c and new.c is not None:
        world.c = new.c
    if new.clock.dt != old.clock.dt:
        world.dt = new.clock.dt


def _merged(old: System | None, new: System, live: System | None) -> System:
    merged = new.clone()
    if old is not None and live is not None:
        tuned, changed = _changes(old, live), _changes(old, new)
        for name in tuned.keys() & parameters(type(new)).keys() - changed.keys():
            setattr(merged, name, _plain(tuned[name]))
        _copy_state(live, merged)
    return merged


def _successor(kind: type, new: WorldState) -> type | None:
    """The class that now has this one's name."""
    if kind in new.registry.components.values():  # perhaps under another, if a plugin has taken its own
        return kind
    if issubclass(kind, Model) and scene_name(kind) in new.registry.components:
        return new.registry.components[scene_name(kind)]
    return getattr(sys.modules.get(kind.__module__), kind.__name__, kind if "." in kind.__qualname__ else None)


def _converted(component: Any, kind: type) -> Any:
    if type(component) is kind:
        return component
    if issubclass(kind, Model) and isinstance(component, Model):
        given = {name: value for name, value in _given(component).items() if name in parameters(kind)}
        return _copy_state(component, kind(**given))
    try:
        component.__class__ = kind
    except TypeError:
        raise SceneError(f"the component {kind.__name__} has changed too much to keep: reopen the scene") from None
    return component


def _copy_state(source: Model, target: AnyModel) -> AnyModel:
    for name in state_fields(type(source)) & state_fields(type(target)):
        setattr(target, name, getattr(source, name))
    return target


def _same_bodies(old: WorldState, new: WorldState) -> bool:
    """New laws alter the speeds of the bodies that start on orbits, which is no reason to restart."""
    ignored = {"acceleration"} if _laws(old) == _laws(new) else {"acceleration", "velocity"}
    columns = old.columns.keys() - ignored
    return (old.units, old.names, _components(old)) == (new.units, new.names, _components(new)) and all(
        np.array_equal(old.columns[name], new.columns[name], equal_nan=True) for name in columns
    )


def _all_but_bodies(state: WorldState) -> object:
    """Edited code shows as new classes."""
    systems = [(type(system), _settings(system)) for system in state.systems]
    return state.G, state.c, state.clock.dt, systems, state.registry, state.files, state.info


def _laws(state: WorldState) -> object:
    moving = [system for system in state.systems if system.affects_motion]
    return state.G, state.c, [(type(system), key_of(system), _settings(system)) for system in moving]


def _components(state: WorldState) -> object:
    return {
        (scene_name(kind), body): _given(component)
        for kind, holders in state.components.items()
        for body, component in holders.items()
        if isinstance(component, Model)
    }


def _settings(model: Model) -> dict[str, Any]:
    return {name: _plain(value) for name, value in parameter_values(model).items()}


def _given(model: Model) -> dict[str, Any]:
    """The parameters that were set, rather than left to a default which a plugin's author may change."""
    return {name: value for name, value in _settings(model).items() if name in model.model_fields_set}


def _changes(old: Model, new: Model) -> dict[str, Any]:
    before, after = _settings(old), _settings(new)
    return {name: getattr(new, name) for name in after if name not in before or before[name] != after[name]}


def _plain(value: object) -> Any:
    """Without classes, which a reload replaces."""
    return to_jsonable_python(value, fallback=lambda other: np.asarray(other).tolist())
