"""Which annotations are drawn, and in what order."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from gravwell.engine.gfx.subject import subject_of
from gravwell.systems.render.annotations import captions, labels, scale_bar
from gravwell.systems.render.annotations.arrows import draw_arrows
from gravwell.systems.render.annotations.burns import draw_burns
from gravwell.systems.render.annotations.cards import Cards
from gravwell.systems.render.annotations.kepler import KeplerFigure, draw_barycentres
from gravwell.systems.render.annotations.lagrange import draw_lagrange_points
from gravwell.systems.render.annotations.lettering import Lettering
from gravwell.systems.render.annotations.roche import draw_roche_limits

if TYPE_CHECKING:
    from gravwell.engine.gfx.frame import Frame
    from gravwell.systems.render.colors import Legend
    from gravwell.systems.render.gauges import Gauges
    from gravwell.systems.render.planets.globes import Globe
    from gravwell.systems.render.sprites import Sprites


class Overlay:
    def __init__(self, frame: Frame, sprites: Sprites, gauges: Gauges, legend: Legend | None) -> None:
        self._frame, self._sprites, self._gauges, self._legend = frame, sprites, gauges, legend
        self._lettering = Lettering(frame, sprites)
        visuals = frame.visuals
        on_orbit = (visuals.foci or visuals.axes or visuals.apsides or visuals.equal_areas) and not frame.camera.site
        self._has_cards = on_orbit or visuals.energy_bars or visuals.period_chart
        self._pair = subject_of(frame) if self._has_cards or visuals.force_arrows or visuals.barycenter else None
        self._figure = KeplerFigure(frame, self._pair, self._lettering) if self._pair and on_orbit else None

    def draw_measurements(self) -> None:
        frame, pair = self._frame, self._pair
        if self._figure:
            self._figure.draw()
        if frame.visuals.roche_limits:
            draw_roche_limits(frame, self._sprites, self._lettering)
        if frame.visuals.barycenter:
            draw_barycentres(frame, pair, self._lettering)
        if len(frame.snapshot) and (frame.visuals.velocity_arrows or frame.visuals.force_arrows):
            row = pair.row if pair and frame.selected_row is None else frame.selected_row
            draw_arrows(frame, self._sprites, self._gauges, self._lettering, row)

    def draw_labels(self, globes: Iterable[Globe]) -> None:
        frame, sprites, visuals = self._frame, self._sprites, self._frame.visuals
        if visuals.lagrange_points:
            draw_lagrange_points(frame, sprites, self._lettering)
        if visuals.labels:
            labels.draw_labels(frame, sprites)
            draw_burns(frame)
            if (site := frame.camera.site) and site.has_horizon:
                captions.draw_compass(frame, site)
        labels.draw_selection(frame, sprites)
        if visuals.scale_bar:
            scale_bar.draw_scale_bar(frame)
        if visuals.scale_bar or visuals.labels:
            captions.draw_captions(frame)
        if self._legend:
            scale_bar.draw_legend(frame, self._legend)
        self._draw_cards()
        captions.draw_credit(frame, globes)

    def _draw_cards(self) -> None:
        frame, pair, cards = self._frame, self._pair, Cards(self._frame)
        if self._figure:
            cards.text(*self._figure.summary())
        if pair and frame.visuals.energy_bars:
            cards.energy_bars(pair)
        if pair and frame.visuals.period_chart:
            cards.period_chart(pair)
        if self._has_cards and not pair and frame.interactive:
            advice = "Select a body that has one." if frame.snapshot.acting_G else "Gravity is switched off."
            cards.text("No orbit to measure", advice)
