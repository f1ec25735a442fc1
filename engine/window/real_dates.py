"""Going to a far date in a scene of the real sky, which the catalogue knows sooner and better than a run would."""

import dataclasses

from gravwell.engine.astro.dates import format_epoch, julian_date
from gravwell.engine.errors import SceneError
from gravwell.engine.io.saves.suffix import is_save
from gravwell.engine.io.scene.source import read_source
from gravwell.engine.window.journey import time_at
from gravwell.engine.window.stage import Stage
from gravwell.engine.world.state import capture

_STORED = julian_date(1900, 1, 1), julian_date(2101, 1, 1)  # beyond, a load may be as long as a run, and cannot stop
_NEAR_TICKS = 1000  # in a scene without a duration
_SAME_MOTION = {"catalog", "moons", "name", "color", "render", "trail"}  # the keys that leave a real body as it is


def restart_on(stage: Stage, date: float, time: float) -> bool:
    """Load the scene with this date, its present `time`, as the epoch, and say whether that was right and possible."""
    world, source = stage.world, stage.source
    beyond = max(stage.clocks[0].time - time, time - time_at(stage.clocks, stage.timeline.last))
    if beyond <= (world.info.duration or _NEAR_TICKS * world.dt) or not _STORED[0] <= date < _STORED[1]:
        return False
    try:
        if not _is_real_sky(stage):
            return False
        loaded = dataclasses.replace(source, overrides=(*source.overrides, f"epoch=JD {date!r}")).load()
    except SceneError:  # a craft before its launch, say
        return False
    stage.dated_starts[loaded.info.epoch] = start = capture(loaded)
    stage.begin_at(f"go to {format_epoch(date)}", start)
    return True


def _is_real_sky(stage: Stage) -> bool:
    """Whatever asks "what if", in the file or in the window, has to be run."""
    if not (stage.is_unedited and stage.files) or is_save(stage.source.scene) or stage.world.info.lesson:
        return False
    scene, known = read_source(stage.world.sources[0], stage.source.overrides), stage.initial.registry.systems
    systems = {(node.key or node).as_text() for node in scene.systems.values()} - {"collision"}
    entries = [set(entry.value) for entry in scene.bodies]
    only_looks = all(name in known and not known[name].affects_motion for name in systems)
    return only_looks and bool(entries) and all("catalog" in keys and keys <= _SAME_MOTION for keys in entries)
