"""GLSL sources, loaded by name through `gravwell.engine.gfx.shaders`."""
