"""Physical dimensions. A field that declares one takes quantities such as `30 km/s` in a scene."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Dimension:
    """Exponents of the base quantities. Use it as in `rate: Annotated[float, Dimension(time=-1)]`."""

    length: float = 0
    time: float = 0
    mass: float = 0
    angle: float = 0


LENGTH = Dimension(length=1)
TIME = Dimension(time=1)
MASS = Dimension(mass=1)
ANGLE = Dimension(angle=1)
AREA = Dimension(length=2)
RATE = Dimension(time=-1)
SPEED = Dimension(length=1, time=-1)
ACCELERATION = Dimension(length=1, time=-2)
DENSITY = Dimension(mass=1, length=-3)
ENERGY = Dimension(mass=1, length=2, time=-2)
MOMENTUM = Dimension(mass=1, length=1, time=-1)
ANGULAR_MOMENTUM = Dimension(mass=1, length=2, time=-1)
