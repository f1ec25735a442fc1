#version 330
// A black disc in a ring of light.
#include "render/sphere.glsl"

out vec4 fragment;

void main() {
    Hit hit = hit_sphere();
    float ring = 3.0 * exp(4.0 * (1.0 - max(hit.impact, 1.0))) * max(1.0 - hit.impact / extent, 0.0);
    fragment = vec4(tint * ring * (1.0 - hit.coverage), hit.coverage);
    gl_FragDepth = hit.depth;
}
