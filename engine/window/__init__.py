"""The pyglet window, its input and the simulation thread."""
