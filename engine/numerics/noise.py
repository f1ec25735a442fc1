"""Smooth random patterns for procedural pictures."""

import numpy as np

from gravwell.engine.numerics.arrays import Floats


def tiling_noise(rng: np.random.Generator, shape: tuple[int, int], waves: tuple[float, float]) -> Floats:
    """Noise of unit variance that wraps both ways, with about `waves` waves down it and across it."""
    down = np.fft.fftfreq(shape[0], 1 / shape[0])[:, None] / waves[0]
    across = np.fft.rfftfreq(shape[1], 1 / shape[1]) / waves[1]
    frequency = np.hypot(down, across)
    spectrum = np.fft.rfft2(rng.normal(size=shape)) * frequency * np.exp(-np.minimum(frequency**2, 50))
    noise = np.fft.irfft2(spectrum, shape)
    return noise / float(noise.std())
