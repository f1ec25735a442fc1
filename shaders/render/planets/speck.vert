#version 330
// One of the bodies of a ring.
#include "common/camera.glsl"
#include "render/planets/spheroid.glsl"

uniform vec3 center, sun;
uniform float radius, opacity;
in vec3 point, color;
in float size;
flat out vec4 paint;
flat out float pixels, sunshine, depth;

void main() {
    vec3 view = center + radius * point;
    float true_pixels = size * radius * focal_length / view.z;
    pixels = clamp(true_pixels, 0.9 * pixel_scale, 30.0);
    paint = vec4(color, mix(opacity, 1.0, smoothstep(2.0, 6.0, true_pixels / pixel_scale)));
    sunshine = clamp(0.5 + 20.0 * clear_of_planet(point, sun), 0.0, 1.0);
    depth = depth_of(max(view.z, 1e-9));
    gl_PointSize = 2.0 * pixels + 1.0;
    gl_Position = view.z > 0.0 ? at_pixel(to_pixels(view), 0.5) : CULLED;
}
