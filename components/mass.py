from gravwell.components.base.handle import Column, ScalarHandle


class Mass(ScalarHandle):
    """A body's mass, as `value`. 0 makes a test particle, which feels gravity and exerts none."""

    __slots__ = ()
    columns = {"mass": Column(float, 0.0)}
