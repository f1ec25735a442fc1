#version 330
// A globe's surface as an equirectangular map of square roots, whose means keep a blue planet with white clouds blue.
#include "render/planets/surface.glsl"

uniform float pixels;
in vec2 uv;
out vec4 fragment;

void main() {
    float longitude = 2.0 * PI * (uv.x - 0.5), from_north = PI * uv.y;
    vec3 slope;
    vec3 point = vec3(sin(from_north) * vec2(cos(longitude), sin(longitude)), cos(from_north));
    fragment = sqrt(max(surface(point, pixels, slope), 0.0));
}
