#version 330
#include "common/camera.glsl"

in vec2 corner;
in vec4 box;  // in the atlas: left, bottom, width, height
out vec2 texel;

void main() {
    vec2 offset = (0.5 + 0.5 * quad_corner(gl_VertexID)) * box.zw;
    texel = box.xy + offset;
    gl_Position = at_pixel(corner + offset, 0.5);
}
