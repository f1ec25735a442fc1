#version 330
// A burst and its expanding shell. trait: age from 0 to 1, strength.
#include "render/sphere.glsl"

out vec4 fragment;

void main() {
    float r = hit_sphere().impact, age = trait.x, left = 1.0 - age;
    float burst = 14.0 * exp(-7.0 * age - 9.0 * r) * max(1.0 - r, 0.0);
    float from_shell = (r - 0.85 * (1.0 - left * left * left)) / (0.02 + 0.04 * age);
    float shell = 0.7 * left * left * left * exp(-from_shell * from_shell);
    fragment = vec4(trait.y * (burst * mix(vec3(1.0), tint, 0.5) + shell * tint), 0.0);
}
