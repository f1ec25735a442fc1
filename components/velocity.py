from gravwell.components.base.handle import Column, VectorHandle


class Velocity(VectorHandle):
    """How fast a body moves, as `x`, `y` and `z`, or all three in `value`."""

    __slots__ = ()
    columns = {"velocity": Column(float, (0.0, 0.0, 0.0))}
