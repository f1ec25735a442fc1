#version 330
#include "common/camera.glsl"

uniform mat3 view_to_world;
uniform float sigma, gain, growth;
in vec3 direction, peak;
flat out vec3 color;
flat out vec2 center;
flat out float width;

void main() {
    vec3 view = direction * view_to_world;
    color = gain * peak;
    width = sigma * pow(1.0 + max(color.r, max(color.g, color.b)), growth);
    center = to_pixels(view);
    gl_PointSize = 7.0 * width * sqrt(width / sigma);
    gl_Position = view.z > 0.0 ? at_pixel(center, 0.5) : CULLED;
}
