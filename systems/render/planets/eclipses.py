"""Which bodies stand between a globe and its star. All is worked out from true radii, whatever the magnification."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from gravwell.components import Looks
from gravwell.engine.gfx.spheroid import spheroid_of

if TYPE_CHECKING:
    from gravwell.engine.gfx.frame import Frame
    from gravwell.engine.numerics.arrays import Ints

_MOST_CASTERS = 4  # as in shadows.glsl
_SMALLEST_SUN = 1e-4  # radians: a point still gives a smooth edge
_FAINTEST = 0.03  # a caster's angular radius over the star's, which takes a thousandth of the light


def shadow_uniforms(frame: Frame, row: int, star: int | None, solids: Ints, reach: float) -> dict[str, Any]:
    """For shadows.glsl. `solids` are the rows that may cast shadows, on anything within `reach` radii of the body."""
    snapshot, radius = frame.snapshot, spheroid_of(frame.snapshot, row).equatorial
    to_star = np.zeros(3) if star is None else snapshot.positions[star] - snapshot.positions[row]
    if star is None or not (distance := math.hypot(*to_star)) or not radius:
        return {"sun_size": (_SMALLEST_SUN, 0.0), "caster_count": 0}
    sun, size = to_star / distance, max(math.asin(min(snapshot.radii[star] / distance, 1)), _SMALLEST_SUN)
    uniforms: dict[str, Any] = {"sun_size": (size, radius / distance), "caster_count": 0}

    offsets, radii = snapshot.positions[solids] - snapshot.positions[row], snapshot.radii[solids]
    along = offsets @ sun
    aside = offsets - along[:, None] * sun
    near = np.flatnonzero((solids != row) & (along > 0) & (along < distance) & (radii > _FAINTEST * size * along))
    penumbra = (1.3 * radii[near] + along[near] * math.tan(min(size, 1.5))) * distance / (distance - along[near])
    near = near[np.linalg.norm(aside[near], axis=1) < penumbra + reach * radius]
    if not len(near):
        return uniforms
    casters, refractions = np.zeros((_MOST_CASTERS, 4)), [0.0] * _MOST_CASTERS
    for place, index in enumerate(near[np.argsort(along[near] / radii[near])][:_MOST_CASTERS].tolist()):
        outline = spheroid_of(snapshot, solids[index]).outline(aside[index])
        casters[place] = np.append(frame.camera.axes @ offsets[index], outline) / radius
        looks = snapshot.having(Looks).get(int(snapshot.ids[solids[index]]))
        refractions[place] = float(looks is not None and looks.like == "Earth")
    count = min(len(near), _MOST_CASTERS)
    return uniforms | {"caster_count": count, "casters": casters, "refractions": tuple(refractions)}
