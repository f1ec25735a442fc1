from gravwell.components.base.handle import Column, ScalarHandle


class Radius(ScalarHandle):
    """A body's radius, as `value`. 0 makes a point. Two points never collide."""

    __slots__ = ()
    columns = {"radius": Column(float, 0.0)}
