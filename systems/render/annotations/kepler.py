"""Kepler's first two laws, drawn on one body's orbit; and barycentres."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from gravwell.components.base.dimensions import LENGTH, SPEED, TIME
from gravwell.components.base.fields import parse_color
from gravwell.engine.astro.center_of_mass import center_of_mass
from gravwell.engine.astro.conics import Conic
from gravwell.systems.render.annotations.lettering import AREA, Lettering, measure

if TYPE_CHECKING:
    from gravwell.engine.gfx.frame import Frame
    from gravwell.engine.gfx.subject import Pair
    from gravwell.engine.numerics.arrays import Floats

TINTS = {
    "dark": {"blue": "#6cc0ff", "gold": "#ffd166", "pink": "#ff9ecb", "teal": "#5fe0d0"},
    "light": {"blue": "#0b68c4", "gold": "#a85f00", "pink": "#b8266f", "teal": "#00786c"},
}
_NEGLIGIBLE = 0.002  # of the pair's mass: the primary is then less than a pixel from the barycentre
_APSIDES = {"Sun": ("Perihelion", "Aphelion"), "Earth": ("Perigee", "Apogee")}
_ROOM_FOR_AREA = 3000.0  # square pixels of a wedge
_APART = 12.0  # pixels between two barycentres


class KeplerFigure:
    """The body's path round the pair's barycentre or, in a frame centred on the primary, round that."""

    def __init__(self, frame: Frame, pair: Pair, lettering: Lettering) -> None:
        snapshot = frame.snapshot
        share = pair.masses[1] / sum(pair.masses)
        if frame.camera.reference.rows == (pair.primary,) or share > 1 - _NEGLIGIBLE:
            share = 1.0
        self._frame, self._lettering, self._tints = frame, lettering, TINTS[frame.visuals.theme]
        self._focus = snapshot.positions[pair.primary] + (1 - share) * pair.position
        self._body, self._mu = self._focus + share * pair.position, pair.mu * share**3
        self._conic = Conic.through(share * pair.position, share * pair.velocity, self._mu)
        self._name, self._round = pair.names[0], pair.names[1] if share == 1 else "the barycentre"

    def summary(self) -> list[str]:
        """A title, and lines that say what the figure shows."""
        orbit, visuals, units = self._conic.orbit, self._frame.visuals, self._frame.snapshot.units
        if not orbit.bound:
            return [f"{self._name} past {self._round}", f"Unbound, with e = {orbit.e:.3f}"]
        lines = [f"{self._name} round {self._round}", f"Period {measure(orbit.period, TIME, units)}"]
        if visuals.foci:
            lines.append(f"Distances from the foci add up to {self._length(2 * orbit.a)}")
        if visuals.equal_areas:
            lines.append(f"Each wedge: {self._wedge_area()} in {measure(orbit.period / visuals.wedges, TIME, units)}")
        return lines

    def draw(self) -> None:
        visuals, conic = self._frame.visuals, self._conic
        bound = conic.orbit.bound
        if bound and visuals.equal_areas:
            self._fill_wedges()
        reach = 2 * max(self._frame.camera.distance, math.dist(self._body, self._focus))
        self._frame.draw.line(self._focus + (conic.arc() if bound else conic.branch(reach)), self._tints["blue"], 1.5)
        if visuals.apsides:
            self._apsides()
        if bound and visuals.axes:
            self._axes()
        if visuals.foci:
            self._foci()
        if bound and visuals.equal_areas:
            self._label_wedges()

    def _length(self, value: float) -> str:
        return measure(value, LENGTH, self._frame.snapshot.units)

    def _wedge_area(self) -> str:
        area = math.pi * self._conic.orbit.a * self._conic.b / self._frame.visuals.wedges
        return measure(area, AREA, self._frame.snapshot.units)

    def _fill_wedges(self) -> None:
        """The one that the body is in brightens as it is swept."""
        conic, draw, count = self._conic, self._frame.draw, self._frame.visuals.wedges
        rims = [self._focus + conic.arc(number / count, (number + 1) / count, 49) for number in range(count)]
        for number, rim in enumerate(rims):
            draw.fill([self._focus, *rim], (*parse_color(self._tints["blue"]), 0.1 if number % 2 else 0.24))
        swept = self._focus + conic.arc(math.floor(conic.phase * count) / count, conic.phase, 49)
        draw.fill([self._focus, *swept], (*parse_color(self._tints["gold"]), 0.45))
        draw.segments(self._focus, [rim[0] for rim in rims], (*parse_color(self._tints["blue"]), 0.55), 1)

    def _label_wedges(self) -> None:
        conic, camera, count = self._conic, self._frame.camera, self._frame.visuals.wedges
        if math.pi * conic.orbit.a * conic.b * float(camera.project(self._focus)[1]) ** 2 / count > _ROOM_FOR_AREA:
            for number in range(count):
                middle = conic.arc(number / count, (number + 1) / count, 3)[1]
                self._lettering.over(self._focus + 0.72 * middle, self._wedge_area())

    def _foci(self) -> None:
        draw, color = self._frame.draw, self._tints["pink"]
        foci = [self._focus, self._focus + 2 * self._conic.center] if self._conic.orbit.bound else [self._focus]
        draw.segments(foci, self._body, color, 1.2)
        draw.marker(foci, color, 7, "cross")
        for focus, other in zip(foci[1:], foci, strict=False):
            self._lettering.beside(focus, "Empty focus", color, other)
        for focus, other in zip(foci, reversed(foci), strict=True):
            length = self._length(math.dist(focus, self._body))
            self._lettering.beside((focus + self._body) / 2, length, color, (other + self._body) / 2)

    def _axes(self) -> None:
        conic, draw, color = self._conic, self._frame.draw, self._tints["gold"]
        center, ends = self._focus + conic.center, self._focus + conic.at(np.arange(4) * math.pi / 2)
        draw.segments(center, ends[:2], (*parse_color(color), 0.5), 1)
        draw.segments(center, ends[2:], color, 2)
        draw.marker(center, color, 2.5, "dot")
        a, b = (center + ends[2]) / 2, (center + ends[3]) / 2
        self._lettering.beside(a, f"a = {self._length(conic.orbit.a)}", color, a + ends[3] - center)
        self._lettering.beside(b, f"b = {self._length(conic.b)}", color, b + ends[2] - center)
        self._lettering.beside(center, f"e = {conic.orbit.e:.3f}", color, ends[3])

    def _apsides(self) -> None:
        orbit, color = self._conic.orbit, self._tints["teal"]
        names = _APSIDES.get(self._round, ("Periapsis", "Apoapsis"))
        for name, along in zip(names, (orbit.q, orbit.q - 2 * orbit.a)[: 1 + orbit.bound], strict=False):
            if along:  # a fall straight in has no periapsis
                speed = math.sqrt(max(self._mu * (2 / abs(along) - 1 / orbit.a), 0))
                text = f"{name} {self._length(abs(along))}, {measure(speed, SPEED, self._frame.snapshot.units)}"
                self._frame.draw.marker(point := self._focus + along * self._conic.major, color, 4, "dot")
                self._lettering.beside(point, text, color, self._focus)


def draw_barycentres(frame: Frame, pair: Pair | None, lettering: Lettering) -> None:
    """That of all bodies, and the pair's where it can be told from that."""
    masses, positions = frame.snapshot.masses, frame.snapshot.positions
    if not masses.any():
        return
    points: dict[str, Floats] = {"Barycentre": center_of_mass(masses, positions)}
    if pair and pair.masses[0]:
        own = positions[pair.primary] + pair.position * (pair.masses[0] / sum(pair.masses))
        if not math.dist(*frame.camera.project([own, points["Barycentre"]])[0]) < _APART:
            points[f"{pair.names[1]}\N{EN DASH}{pair.names[0]} barycentre"] = own
    for name, point in points.items():
        frame.draw.marker(point, "#11151f", 6.5, "dot")  # to show on a star
        frame.draw.marker(point, "white", 6, "cross")
        frame.draw.marker(point, "white", 6, "ring")
        lettering.beside(point, name)
