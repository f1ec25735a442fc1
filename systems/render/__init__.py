"""The picture. `system.py` orders its passes, and `scenery.py` what has a place in the scene.

Each folder draws one kind of thing, with the GLSL in its namesake under `shaders/render/`. Nothing here imports GL,
which comes with the Frame.
"""

from gravwell.systems.render.system import RenderSystem

__all__ = ["RenderSystem"]
