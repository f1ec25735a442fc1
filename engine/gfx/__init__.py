"""OpenGL, the camera, the Frame that systems draw into, and the graphics card as a processor."""
