"""Where bodies have been: what TrailSystem publishes as `snapshot.extras["trails"]`."""

from dataclasses import dataclass

from gravwell.engine.numerics.arrays import Floats, Ints


@dataclass(frozen=True)
class History:
    """K bodies at the same T times, so that their paths can be redrawn in any body's frame of reference."""

    times: Floats
    """(T,), oldest first."""
    ids: Ints
    """(K,)"""
    states: Floats
    """(T, K, 6): inertial position and velocity, or NaN before the body was recorded."""
    lengths: Ints
    """(K,): how many points of each to draw. Bodies with 0 are there only to serve as frames."""
