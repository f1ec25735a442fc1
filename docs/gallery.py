"""Draws the gallery: `python docs/gallery.py [SCENE ...]` rewrites gallery.md and its pictures."""

import sys
from pathlib import Path

from PIL import Image

import gravwell
from gravwell.engine.gfx.offscreen import picture
from gravwell.engine.scene.catalog import built_in_scenes, describe_scene

DOCS = Path(__file__).parent
DRAWN, KEPT = (864, 486), (480, 270)
SECONDS = 6  # of play at 1x, before the picture is taken
TICKS = {"galaxy_collision": 450, "gargantua": 0, "million": 0}  # scenes whose best moment is another

HEADING = """# Gallery

The built-in scenes, a few seconds after they open. `gravwell play NAME` plays one.
`python docs/gallery.py` draws this page again.

| Picture | Scene |
| --- | --- |
"""


def draw(name: str, path: Path) -> None:
    world = gravwell.load(name)
    world.step(TICKS.get(name, round(SECONDS * world.view.visuals.tick_rate)))
    image = Image.fromarray(picture(world, DRAWN)).resize(KEPT, Image.Resampling.LANCZOS)
    path.parent.mkdir(parents=True, exist_ok=True)
    image.save(path, quality=85, method=6)


def main(chosen: list[str]) -> None:
    rows = []
    for name, file in built_in_scenes().items():
        image = f"images/gallery/{name}.webp"
        if name in chosen or not chosen:
            print(name, flush=True)
            draw(name, DOCS / image)
        title, description = describe_scene(file)
        rows.append(f"| ![{title}]({image}) | **{title}**<br>`{name}`<br>{' '.join(description.split())} |\n")
    (DOCS / "gallery.md").write_text(HEADING + "".join(rows), encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1:])
