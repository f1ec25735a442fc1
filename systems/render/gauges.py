"""Scales for arrows and colours that hold still, so that a change in the picture is a change in the scene."""

_TOLERANCE = 6.0


class Gauges:
    def __init__(self) -> None:
        self._held: dict[str, float] = {}

    def steady(self, name: str, value: float) -> float:
        """The value first given under this name, for as long as later ones are of the same order."""
        held = self._held.get(name, 0.0)
        if value > 0 and not held / _TOLERANCE < value < held * _TOLERANCE:
            held = self._held[name] = value
        return held or 1.0
