#version 330
#include "common/camera.glsl"

uniform float radius;
in vec2 center;
out vec2 offset;  // in pixels of the window

void main() {
    offset = quad_corner(gl_VertexID) * (radius + 2.0);
    gl_Position = at_pixel((center + offset) * pixel_scale, 0.5);
}
