#version 330
// A burst and its expanding shell. trait: age from 0 to 1, strength, the shell's share of that.
#include "render/bodies/sphere.glsl"

out vec4 fragment;

void main() {
    float r = hit_sphere().impact, age = trait.x, left = 1.0 - age;
    float burst = 30.0 * exp(-7.0 * age - 9.0 * r) * max(1.0 - r, 0.0);
    float from_shell = (r - 0.85 * (1.0 - left * left * left)) / (0.012 + 0.02 * age);
    from_shell *= from_shell < 0.0 ? 0.55 : 1.0;  // sharp in front, and trailing off behind
    float shell = 0.45 * trait.z * left * left * left * left * exp(-abs(from_shell)) * (1.0 - smoothstep(0.9, 1.0, r));
    fragment = vec4(trait.y * (burst * mix(tint * tint, tint, 0.6 - 0.6 * age) + shell * tint), 0.0);
}
