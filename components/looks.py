from typing import Literal

from gravwell.components.base.component import Component

RealWorld = Literal[
    "Mercury",
    "Venus",
    "Earth",
    "Moon",
    "Mars",
    "Jupiter",
    "Io",
    "Europa",
    "Ganymede",
    "Callisto",
    "Saturn",
    "Enceladus",
    "Titan",
    "Uranus",
    "Neptune",
    "Pluto",
    "Charon",
]


class Looks(Component):
    """Gives a planet the map, colours, clouds and air of a real world. Bodies from the catalogue bring their own."""

    affects_motion = False

    like: RealWorld = "Earth"
    """The world that it looks like."""
