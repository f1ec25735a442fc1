#version 330
// An annulus round a body.
#include "render/planets/annulus.glsl"

uniform vec3 ring_pole;
flat out vec3 towards;
flat out float sine, range;
out vec3 point;

void main() {
    vec4 place = placed();
    towards = place.xyz;
    range = place.w;
    sine = radius * lens_shrink / range;
    point = mix(bounds.x, bounds.y, corner.z) * across(ring_pole);
    gl_Position = projected(towards + sine * point);
}
