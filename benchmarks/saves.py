"""Saving and loading a Plummer sphere, beside generating it from a scene, at two sizes ten times apart.

Each figure is the best of three. A save is flushed to the disk before it counts as written.
"""

import tempfile
from pathlib import Path

from harness import best_seconds, print_table

import gravwell


def measure(count: int, folder: Path) -> list[float]:
    scene, save = folder / "scene.yaml", folder / "state.gwell"
    scene.write_text(f"dt: 0.01\nbodies: [generate: {{plummer: {{count: {count}, mass: 1, scale: 1}}}}]")
    generating = best_seconds(lambda: gravwell.load(scene), 3)
    world = gravwell.load(scene)
    return [generating, best_seconds(lambda: world.save(save), 3), best_seconds(lambda: gravwell.load(save), 3)]


with tempfile.TemporaryDirectory() as temporary:
    small, large = (measure(count, Path(temporary)) for count in (10_000, 100_000))
print_table(
    ["Work", "10k bodies", "100k bodies", "Growth", "Over generating"],
    [
        [work, f"{few * 1e3:.0f} ms", f"{many * 1e3:.0f} ms", f"{many / few:.1f}x", f"{many / large[0]:.2f}x"]
        for work, few, many in zip(["Generating", "Saving", "Loading the save"], small, large, strict=True)
    ],
)
