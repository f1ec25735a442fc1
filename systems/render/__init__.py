"""The picture, with a file for each pass. Nothing here imports GL, which comes with the Frame."""

from gravwell.systems.render.system import RenderSystem

__all__ = ["RenderSystem"]
