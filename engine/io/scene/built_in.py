"""The built-in scenes, and finding a scene by its name."""

import re
from pathlib import Path

from gravwell.engine.errors import SceneError, suggest
from gravwell.engine.io.formats.document import read_document
from gravwell.engine.io.formats.files import require_file
from gravwell.engine.io.plugins.trust import BUILT_IN_SCENES
from gravwell.engine.io.scene.validation import mapping

SCENE_SUFFIXES = (".json", ".yml", ".yaml")
_SUBJECTS = {
    "To start with": "tour solar_system toy_solar_system empty binary_stars universe swarm",
    "Lessons": "keplers_laws newtons_cannon phases_and_eclipses why_seasons gravity_assists dark_matter",
    "Planets and moons": "solar_system_moons earth_moon jupiter_moons saturn pluto_charon oblate_planet trappist_1",
    "The sky from Earth": "eclipse moon_phases seasons mars_retrograde",
    "Comets and asteroids": "halley apophis trojans planet_formation",
    "Impacts and tides": "moon_impact giant_impact shoemaker_levy_9 ring_from_a_moon roche_breakup tidal_disruption",
    "Spaceflight": "voyager hohmann_transfer sun_synchronous",
    "Black holes and relativity": "gargantua galactic_centre black_hole_inspiral planet_near_black_hole "
    "accretion_rings mercury_precession",
    "Stars and galaxies": "galaxy_collision million star_cluster core_collapse jets bouncing_swarm",
    "Three bodies": "figure_eight butterfly_1 moth_1 unequal_mass_1 spatial_1 pythagorean",
}


def gallery() -> dict[str, dict[str, Path]]:
    """The built-in scenes by subject and name, with the best to start from first."""
    paths, subjects = built_in_scenes(), dict[str, dict[str, Path]]()
    for subject, names in _SUBJECTS.items():
        subjects[subject] = {name: paths.pop(name) for name in names.split()}
    for name, path in paths.items():
        subjects.setdefault("Others" if path.parent == BUILT_IN_SCENES else "Example plugins", {})[name] = path
    return subjects


def built_in_scenes() -> dict[str, Path]:
    """By name."""
    paths = [*sorted(BUILT_IN_SCENES.glob("*.yaml")), *sorted(BUILT_IN_SCENES.glob("*/*.yaml"))]
    return {path.stem: path for path in paths}


def find_scene(name: str, folder: Path = Path(), where: str | None = None) -> Path:
    """A file, or else a built-in scene. `where` is the place that names it, if that is in a file."""
    path = folder / name
    if re.fullmatch(r"[\w -]{1,100}", name) and not path.is_file():
        own = {file.stem: file for suffix in SCENE_SUFFIXES for file in folder.glob(f"*{suffix}")}
        known = own | built_in_scenes()
        if name not in known:
            raise SceneError(f"{where or name}: no file or built-in scene is called {name!r}: {suggest(name, known)}")
        return known[name]
    return require_file(path, where or name)


def describe_scene(path: Path) -> tuple[str, str]:
    """Its name and description, without loading it."""
    keys = mapping(read_document(path), "name")
    name, description = (keys[key].as_text() if key in keys else "" for key in ("name", "description"))
    return name or path.stem, description.strip()
