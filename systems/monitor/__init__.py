"""Says when a run is wrong."""

from gravwell.systems.monitor.system import MonitorSystem

__all__ = ["MonitorSystem"]
