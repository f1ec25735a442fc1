from gravwell.components.base.handle import Column, VectorHandle


class Position(VectorHandle):
    """Where a body is, as `x`, `y` and `z`, or all three in `value`. An entity with a Position is a body."""

    __slots__ = ()
    columns = {"position": Column(float, (0.0, 0.0, 0.0))}
