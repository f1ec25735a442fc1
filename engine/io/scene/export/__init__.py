"""Writing a world as a scene that people can edit. Unlike a save, it starts again at time 0."""

from gravwell.engine.io.scene.export.scene import export_scene

__all__ = ["export_scene"]
