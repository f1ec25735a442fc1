"""What real worlds look like to the eye, and how their maps are corrected to match."""

from dataclasses import dataclass

from gravwell.components.base.fields import Rgb
from gravwell.components.looks import RealWorld

ROCK, OCEAN, GAS = range(3)  # as in terrain.glsl


@dataclass(frozen=True)
class Air:
    depth: Rgb
    """The optical depth straight up, from the ground or the clouds."""
    color: Rgb = (1.0, 1.0, 1.0)
    height: float = 0.0025
    """The scale height in radii. It is two or three times the truth, or the limb would be under a pixel thick."""

    @property
    def top(self) -> float:
        return 1 + 9 * self.height


@dataclass(frozen=True)
class Look:
    style: int
    color: str | None = None
    """Its mean. By default, the body's own."""
    contrast: float = 1.0
    cratering: float = 1.0
    ice_edge: float = 2.0
    """The sine of the latitude at which its polar caps begin."""
    air: Air | None = None
    overcast: str | None = None
    """The colour of clouds that hide all of the ground."""
    rings: str | None = None
    credit: str = ""
    """For its map."""
    map_contrast: float = 1.0
    map_saturation: float = 1.0
    """Many maps are in false or stretched colour."""
    seen_to: float | None = None
    """For a map with unseen regions: the latitude south of which all is unseen. Elsewhere they are black."""


NO_AIR = Air((0.0, 0.0, 0.0))
_RAYLEIGH = Air((0.04, 0.095, 0.23))
_GIANT = Air((0.016, 0.022, 0.034), (0.6, 0.56, 0.52), 0.0015)
_JONSSON = "Björn Jónsson"

MADE_UP = {ROCK: Look(ROCK), OCEAN: Look(OCEAN, air=_RAYLEIGH), GAS: Look(GAS, air=_GIANT)}
REAL: dict[RealWorld, Look] = {
    "Mercury": Look(ROCK, "#9c968e", 0.5, credit="NASA MESSENGER, USGS", map_contrast=0.8),
    "Venus": Look(
        ROCK,
        "#a08464",
        cratering=0.1,
        air=Air((0.05, 0.06, 0.08), (1.0, 0.95, 0.85)),
        overcast="#fff6dc",
        credit="NASA Magellan, USGS",
        map_saturation=0.2,
    ),
    "Earth": Look(OCEAN, air=_RAYLEIGH, credit="NASA Blue Marble"),
    "Moon": Look(ROCK, "#9b9893", credit="NASA LRO, USGS", map_contrast=0.8),
    "Mars": Look(
        ROCK,
        "#a8724e",
        0.9,
        cratering=0.3,
        ice_edge=0.97,
        air=Air((0.05, 0.05, 0.05), (1.0, 0.72, 0.5), 0.004),
        credit="NASA Viking, USGS",
        map_contrast=0.85,
        map_saturation=0.3,
    ),
    "Jupiter": Look(GAS, "#bcaa90", 1.2, air=_GIANT, credit="NASA/JPL Cassini", map_contrast=1.2, map_saturation=1.1),
    "Io": Look(ROCK, "#ccb674", 0.7, cratering=0, credit="NASA Voyager and Galileo, USGS", map_saturation=0.8),
    "Europa": Look(ROCK, "#d0c6b0", 0.4, 0.05, credit=f"NASA/JPL, USGS, {_JONSSON}", map_contrast=1.2, seen_to=-82),
    "Ganymede": Look(ROCK, "#9c9284", credit=f"Kersten et al. 2021, DLR, {_JONSSON}", map_contrast=0.8, seen_to=-85),
    "Callisto": Look(ROCK, "#766c5c", 0.5, credit=f"USGS, ESA, {_JONSSON}", map_contrast=0.75, seen_to=-85),
    "Saturn": Look(
        GAS,
        "#d6ba8c",
        0.45,
        air=_GIANT,
        rings="#e0c8a4",
        credit=f"Cassini, {_JONSSON}",
        map_contrast=1.5,
        map_saturation=0.55,
    ),
    "Enceladus": Look(ROCK, "#e4e8ec", 0.15, 0.5, credit="NASA/JPL Cassini", map_contrast=0.6, map_saturation=0.25),
    "Titan": Look(
        ROCK,
        "#a08458",
        cratering=0.05,
        air=Air((0.12, 0.17, 0.26), (1.0, 0.7, 0.4), 0.014),
        overcast="#e2ac58",
        credit="NASA/JPL Cassini",
        map_contrast=0.6,
    ),
    "Uranus": Look(GAS, "#b6dce2", 0.08, air=_GIANT, rings="#909090", credit="NASA/JPL Voyager 2"),
    "Neptune": Look(GAS, "#8cb4dc", 0.25, air=_GIANT, credit=f"Voyager 2, {_JONSSON}", map_contrast=1.3),
    "Pluto": Look(
        ROCK,
        "#b49c84",
        1.3,
        cratering=0.3,
        air=Air((0.002, 0.005, 0.012), height=0.014),
        credit="NASA/JPL New Horizons",
        map_contrast=0.85,
        map_saturation=0.5,
        seen_to=-55,
    ),
    "Charon": Look(ROCK, "#98948e", 0.4, credit="New Horizons, Antdoghalo", map_contrast=0.7, seen_to=-21),
}
