"""The default `dt`: a small share of the shortest time in which something happens."""

import math

import numpy as np

from gravwell.engine.numerics.arrays import Floats
from gravwell.engine.scene.units import round_down

_FALLBACK = 0.01
_TICKS_PER_RADIAN = 25  # about 160 ticks in the fastest orbit
_SAMPLE, _HEAVIEST, _NEIGHBOURS = 400, 32, 16
_FASTEST_LEFT_OUT = 1.0  # per cent of a crowd, or one chance pair would set the step for all


def default_dt(positions: Floats, velocities: Floats, masses: Floats, G: float, softening: float) -> float:
    """A round number. It looks at an even sample of a large scene, so its cost is near-linear."""
    if not len(masses):
        return _FALLBACK
    sample = np.unique(np.linspace(0, len(masses) - 1, _SAMPLE).astype(int))
    heaviest = np.argsort(-masses, kind="stable")[:_HEAVIEST]
    targets = np.union1d(sample, heaviest)

    def distances_to(rows: np.ndarray) -> Floats:
        distance = np.linalg.norm(positions[targets, None] - positions[rows], axis=2)
        return np.where(distance > 0, np.hypot(distance, softening), np.inf)

    with np.errstate(all="ignore"):
        # Squared angular frequencies: round each heavy body, and in the local density of the crowd.
        rates = (G * (masses[targets, None] + masses[heaviest]) / distances_to(heaviest) ** 3).max(axis=1)
        if len(masses) > _HEAVIEST:
            reach = np.partition(distances_to(sample), _NEIGHBOURS)[:, _NEIGHBOURS]
            crowd = masses.sum() - masses[heaviest].sum()
            rates = np.maximum(rates, G * crowd * _NEIGHBOURS / len(sample) / reach**3)
        crossing = velocities[targets].var(axis=0).sum() / positions[targets].var(axis=0).sum()
    fastest = np.percentile(rates, 100 - _FASTEST_LEFT_OUT * (len(masses) > _SAMPLE), method="higher")
    rate = max((rate for rate in (fastest, crossing) if 0 < rate < math.inf), default=None)
    return round_down(1 / (_TICKS_PER_RADIAN * math.sqrt(rate))) if rate else _FALLBACK
