"""Jets and streams of particles."""

from gravwell.systems.emitter.system import EmitterSystem

__all__ = ["EmitterSystem"]
