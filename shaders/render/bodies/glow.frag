#version 330
// Light round a body. trait: the strengths of its core, its corona and its rays; seed.
#include "render/bodies/sphere.glsl"
#include "render/noise.glsl"

uniform mat3 view_to_world;
uniform float clock;
out vec4 fragment;

void main() {
    Hit hit = hit_sphere();
    float r = max(hit.impact, 1e-4), outside = max(r, 1.0);
    float window = max(1.0 - r / min(extent, 1.0 / sine), 0.0);

    vec3 outward = view_to_world * hit.miss / r;
    float streamers = 1.0 + smoothstep(1.0, 1.6, r) * fractal(3.0 * outward + trait.w + 0.06 * clock, 12.0, 3);
    float corona = 0.8 * exp(5.0 * (1.0 - outside)) + 0.5 * streamers / (outside * outside);
    vec2 off_axis = abs(hit.miss.xy);
    float rays = exp(-9.0 * min(off_axis.x, off_axis.y)) / outside;

    float solid = trait.x > 0.0 ? 0.0 : hit.coverage;  // a body without a core has a surface instead
    float light = trait.x * exp(-1.5 * r * r) + (trait.y * corona + trait.z * rays) * window * window;
    fragment = vec4(tint * light * (1.0 - solid), 0.0);
    gl_FragDepth = hit.depth - 2e-7;  // in front of the surface's own soft edge
}
