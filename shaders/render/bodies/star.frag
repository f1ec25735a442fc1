#version 330
// A boiling, limb-darkened photosphere. trait: brightness, seed.
#include "render/bodies/sphere.glsl"
#include "render/noise.glsl"

uniform mat3 view_to_world;
uniform float clock;
out vec4 fragment;

void main() {
    Hit hit = hit_sphere();
    if (hit.coverage <= 0.0) discard;
    vec3 point = turn_about_z(0.03 * clock) * view_to_world * hit.normal + trait.y;
    float pixels = radius_in_pixels();
    float granules = fractal(22.0 * point + 0.15 * clock, pixels / 22.0, 4);
    float spots = smoothstep(0.52, 0.66, fractal(4.0 * point, pixels / 16.0, 3) + 0.1 * granules);

    // Cooler gas is both dimmer and more deeply coloured. A large disc is dimmed, so that it shows.
    float heat = (0.3 + 0.7 * hit.facing) * (1.0 + 0.55 * granules) * (1.0 - 0.8 * spots);
    float large = smoothstep(8.0, 70.0, pixels / pixel_scale);
    vec3 light = pow(tint, vec3(2.0 + 3.0 * large * (1.15 - heat))) * heat * trait.x * mix(1.0, 0.15, large);
    fragment = vec4(light, 1.0) * hit.coverage;
    gl_FragDepth = hit.depth;
}
