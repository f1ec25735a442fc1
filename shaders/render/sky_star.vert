#version 330
#include "common/camera.glsl"

uniform mat3 view_to_world;
uniform float sigma;
in vec3 direction, peak;
flat out vec3 color;
flat out vec2 center;

void main() {
    vec3 view = direction * view_to_world;
    color = peak;
    center = to_pixels(view);
    gl_PointSize = 7.0 * sigma;
    gl_Position = view.z > 0.0 ? at_pixel(center, 0.5) : CULLED;
}
