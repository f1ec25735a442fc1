"""The base of `generate` entries, for built-in generators and plugins alike."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from numpy.typing import ArrayLike

from gravwell.components.base.model import Model

if TYPE_CHECKING:
    from gravwell.engine.io.world import World


@dataclass(kw_only=True)
class Bodies:
    """What a Generator returns: many bodies, about the origin and in the scene's units. One value stands for all."""

    position: ArrayLike
    """(N, 3) or (N, 2)."""
    mass: ArrayLike
    """(N,). 0 makes test particles."""
    velocity: ArrayLike = (0.0, 0.0, 0.0)
    """(N, 3) or (N, 2)."""
    radius: ArrayLike = 0.0
    """(N,). 0 makes points."""
    name: Sequence[str | None] | None = None
    """One for each, or None for a body without."""
    kind: str | Sequence[str] = "particle"
    """How they are drawn: `planet`, `star`, `neutron_star`, `black_hole` or `particle`."""
    color: ArrayLike | None = None
    """(N, 3), sRGB from 0 to 1."""


class Generator(Model):
    """Makes many bodies from a few parameters. Its fields are the parameters of its `generate` entry.

    A field called `count` is checked against the limit on bodies before `generate` is called.
    """

    def generate(self, world: "World") -> Bodies:
        """Return the bodies. `world` has its constants, systems and `rng`, but no bodies yet."""
        raise NotImplementedError(f"{type(self).__name__} must define generate(self, world)")
