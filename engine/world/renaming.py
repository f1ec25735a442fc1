"""Whatever names a body follows it to a new name."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from gravwell.engine.ecs.references import rename_in
from gravwell.engine.world.view import BODY_KEYS, CameraSettings, View

if TYPE_CHECKING:
    from gravwell.engine.world.world import World

Names = Mapping[str, int]


def follow_renames(world: "World", before: Names) -> None:
    """`before` has the earlier names of some bodies, which may have changed since."""
    names = world._entities.names
    now = {old: world[body].name for old, body in before.items() if names.get(old) != body and body in world}
    if world.view.visuals.subject in now:
        world.view.visuals.subject = now[world.view.visuals.subject]
    _point(world.view.camera, {old: new or f"#{before[old]}" for old, new in now.items()})
    if renames := {old: new for old, new in now.items() if new}:
        for system in world.schedule:
            rename_in(system, renames)
        for table in list(world._entities.tables.values()):
            for component in table.naming(renames):
                rename_in(component, renames)


def keep_on_bodies(view: View, before: Names, after: Names) -> None:
    """For a view that stays while its world is put into another state."""
    moved = {
        before[old]: old
        for old in (*view.camera.references(), view.visuals.subject)
        if old and old in before and old not in after
    }
    if moved:
        renames = {moved[entity]: name for name, entity in after.items() if entity in moved and name not in before}
        if view.visuals.subject in renames:
            view.visuals.subject = renames[view.visuals.subject]
        _point(view.camera, renames)


def _point(camera: CameraSettings, renames: Mapping[str, str]) -> None:
    for key in BODY_KEYS:
        if (name := getattr(camera, key)) in renames:
            setattr(camera, key, renames[name])
    if not renames.keys().isdisjoint(camera.frame):
        camera.frame = tuple(renames.get(name, name) for name in camera.frame)
