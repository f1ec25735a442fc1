"""Loading many bodies from a generator and from a table, beside creating bare esper entities.

Each time is the best of five, through `gravwell.load` with the default systems and a `dt` chosen from the bodies.
The bare entities are created with the garbage collector paused, which makes them several times faster.
The table has a name and eight numbers of about 17 digits in each row. Memory is the peak of a fresh process.

The catalogue of 100,000 asteroids is in the fields of JPL's small-body database, and is added to `solar_system`.
3% of its orbits cross the Earth's or Mars's, and the rest fill the main belt. Its times are the best of two.
"""

import gc
import subprocess
import sys
import tempfile
from dataclasses import make_dataclass
from pathlib import Path

import esper
import numpy as np
from harness import print_table, seconds

import gravwell
from gravwell.engine.io.formats.table_writer import BODY_COLUMNS, TableWriter, body_values

SIZES = (10_000, 100_000)
DATES = {
    "The scene's": (0, 0),
    "One year later": (365, 0),
    "25 years later": (9131, 0),
    "All different, over those 25 years": (9131, 9131),
}
BARE_COMPONENTS = [make_dataclass(f"Part{number}", [], slots=True) for number in range(5)]
# getrusage would also count the peak of the parent that the process was forked from.
LOAD_AND_PRINT_STATUS = "import sys, gravwell; gravwell.load(sys.argv[1]); print(open('/proc/self/status').read())"


def write_scenes(count: int, folder: Path) -> tuple[Path, Path]:
    generated, tabulated = folder / f"generated_{count}.yaml", folder / f"tabulated_{count}.yaml"
    generated.write_text(f"bodies: [generate: {{plummer: {{count: {count}, mass: 1, scale: 1}}}}]")
    tabulated.write_text(f"bodies: [table: {count}.csv]")
    world, names = gravwell.load(generated), [f"star {number}" for number in range(count)]
    with (folder / f"{count}.csv").open("w", encoding="utf-8", newline="") as file:
        values = body_values(names, world.masses, world.positions, world.velocities, world.masses / 3)
        TableWriter(file, BODY_COLUMNS, None).write(values)
    return generated, tabulated


def catalogue_seconds(folder: Path, days: float, spread: float) -> float:
    """The rows are dated `days` after the scene, or up to `spread` before that."""
    count, random = SIZES[1], np.random.default_rng(1)
    rows = random.uniform([2.1, 0, 0, 0, 0, 0, -spread], [3.3, 0.3, 25, 360, 360, 360, 0], (count, 7))
    rows[: count * 3 // 100, :2] = random.uniform([0.8, 0.2], [2.6, 0.75], (count * 3 // 100, 2))
    rows[:, 6] += 2451545 + days
    lines = (f'"{number:6} Rock ({number} AB)",' + ",".join(map(str, row)) for number, row in enumerate(rows.tolist()))
    (folder / "sbdb.csv").write_text("\n".join(["full_name,a,e,i,om,w,ma,epoch", *lines]))
    (folder / "belt.yaml").write_text("extends: solar_system\nbodies: [{table: sbdb.csv, around: Sun}]")
    return min(loading_seconds(folder / "belt.yaml") for _ in range(2))


def bare_seconds(count: int) -> float:
    a, b, c, d, e = BARE_COMPONENTS
    gc.collect()
    gc.disable()
    taken = seconds(lambda: [esper.create_entity(a(), b(), c(), d(), e()) for _ in range(count)])
    esper.clear_database()
    gc.enable()
    return taken


def loading_seconds(scene: Path) -> float:
    gc.collect()
    kept = []  # so that taking the world apart is not timed
    return seconds(lambda: kept.append(gravwell.load(scene)))


def peak_memory(scene: Path) -> str:
    if sys.platform != "linux":
        return "not measured"
    words = subprocess.check_output([sys.executable, "-c", LOAD_AND_PRINT_STATUS, scene], text=True).split()
    return f"{int(words[words.index('VmHWM:') + 1]) / 1024:.0f} MB"


def measure(count: int, scenes: tuple[Path, Path]) -> list[float]:
    rounds = [(bare_seconds(count), *map(loading_seconds, scenes)) for _ in range(5)]
    return [min(times) for times in zip(*rounds, strict=True)]


with tempfile.TemporaryDirectory() as temporary:
    scenes = {count: write_scenes(count, Path(temporary)) for count in SIZES}
    small, large = (measure(count, scenes[count]) for count in SIZES)
    memory = ["", *map(peak_memory, scenes[SIZES[1]])]
    catalogues = [[dates, f"{catalogue_seconds(Path(temporary), *days):.1f} s"] for dates, days in DATES.items()]
bare, generating, reading = large
works = ["Bare five-component esper entities", "Loading generated bodies", "Loading a table"]
ratios = ["", f"{generating / bare:.2f}x the bare entities", f"{reading / generating:.2f}x generating"]
print_table(
    ["Work", "10k bodies", "100k bodies", "Growth", "Ratio", "Peak memory"],
    [
        [work, f"{few * 1e3:.0f} ms", f"{many * 1e3:.0f} ms", f"{many / few:.1f}x", ratio, peak]
        for work, few, many, ratio, peak in zip(works, small, large, ratios, memory, strict=True)
    ],
)
print_table(["100k asteroids' dates", "Loading"], catalogues)
