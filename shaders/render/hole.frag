#version 330
// A black hole without ray tracing: a black disc, a flickering photon ring, a halo and a turning disk.
// Lengths are in radii of the shadow. tint: the disk's inner and outer radii, and a seed. trait: its axis.
#include "render/sphere.glsl"

const vec3 HOT = vec3(1.0, 0.86, 0.68), WARM = vec3(1.0, 0.42, 0.11), COOL = vec3(0.7, 0.12, 0.015);

uniform float clock;
out vec4 fragment;

// Premultiplied colour and opacity at a point of the disk's plane. `pixel` is a pixel's size there.
vec4 gas(vec3 point, vec3 axis, float pixel) {
    float radius = length(point), inner = max(tint.x, 1.02);
    float outward = clamp((radius - inner) / max(tint.y - inner, 0.3), 0.0, 1.0);
    vec3 east = normalize(cross(axis, towards) + vec3(1e-4, 0.0, 0.0));
    float angle = atan(dot(point, cross(axis, east)), dot(point, east)) + 1.2 * clock;
    float detail = 1.0 - smoothstep(0.03, 0.2, pixel);
    float streaks = 0.22 * sin(2.0 * angle - 9.0 * outward)
                  + detail * 0.25 * sin(3.0 * angle - 41.0 * outward + 2.0 * sin(5.0 * angle + 17.0 * outward));
    // View space is left-handed, so this is minus the gas's velocity.
    float approach = dot(cross(axis, point), towards) / max(radius, 1e-6);
    float heat = clamp(1.0 - outward + 0.25 * approach, 0.0, 1.0);
    vec3 colour = heat > 0.5 ? mix(WARM, HOT, 2.0 * heat - 1.0) : mix(COOL, WARM, 2.0 * heat);
    float opacity = smoothstep(0.0, 0.12, outward) * (1.0 - smoothstep(0.45, 1.0, outward));
    return opacity * vec4(colour * (0.15 + 1.6 * heat * heat) * exp(0.7 * approach) * (1.0 + streaks), 0.9);
}

void main() {
    Hit hit = hit_sphere();
    float pixel = 1.0 / radius_in_pixels(), outside = hit.impact - 1.0;
    float angle = atan(hit.miss.y, hit.miss.x + 1e-9);
    float flicker = 1.0 + 0.22 * sin(7.0 * clock + 3.0 * angle + tint.z) * sin(4.3 * clock - 2.0 * angle);
    float width = max(0.018, 0.6 * pixel), ring = exp(-min(outside * outside / (width * width), 30.0));
    float halo = exp(-3.2 * max(outside, 0.0)) * max(1.0 - hit.impact / extent, 0.0) * (1.0 - hit.coverage);
    vec4 hole = vec4(1.8 * flicker * ring * HOT + 0.3 * halo * WARM, hit.coverage);

    // A disk seen edge on is given a little tilt, or it would vanish.
    float facing = dot(trait.xyz, towards), least = min(0.06 + pixel, 0.3);
    vec3 axis = normalize(trait.xyz + (max(abs(facing), least) * (facing < 0.0 ? -1.0 : 1.0) - facing) * towards);
    float beyond = -dot(hit.miss, axis) / dot(hit.ray, axis);
    vec4 disk = tint.y > 0.0 ? gas(hit.miss + beyond * hit.ray, axis, pixel / max(abs(facing), least)) : vec4(0.0);

    fragment = beyond < 0.0 ? disk + (1.0 - disk.a) * hole : hole + (1.0 - hole.a) * disk;
    gl_FragDepth = hit.depth;
}
