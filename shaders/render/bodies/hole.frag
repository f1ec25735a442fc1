#version 330
// A black hole without ray tracing: a black disc, a flickering photon ring, a halo and a turning disk.
// Lengths are in radii of the shadow. tint: the disk's inner and outer radii, and a seed. trait: its axis.
#include "render/bodies/sphere.glsl"

const vec3 WHITE = vec3(1.0, 0.86, 0.68), WARM = vec3(1.0, 0.42, 0.08), COOL = vec3(0.7, 0.14, 0.01);

uniform float clock;
out vec4 fragment;

// Premultiplied colour and opacity at a point of the disk: x is towards the side that recedes, and y away from
// the eye. `pixel` is a pixel's size there, and `tilt` is 1 for a disk seen edge on.
vec4 gas(vec2 point, float pixel, float tilt) {
    float radius = length(point), inner = max(tint.x, 1.02);
    float outward = clamp((radius - inner) / max(tint.y - inner, 0.3), 0.0, 1.0);
    float angle = atan(point.y, point.x + 1e-9) - 1.2 * clock;
    float detail = 1.0 - smoothstep(0.03, 0.2, pixel);
    float streaks = 0.22 * sin(2.0 * angle + 9.0 * outward)
                  + detail * 0.3 * sin(3.0 * angle + 41.0 * outward + 2.0 * sin(5.0 * angle + 17.0 * outward));
    float approach = -tilt * point.x / max(radius, 1e-6);
    float heat = clamp(0.9 - outward + 0.25 * approach, 0.0, 1.0);
    vec3 colour = heat > 0.5 ? mix(WARM, WHITE, 2.0 * heat - 1.0) : mix(COOL, WARM, 2.0 * heat);
    float opacity = smoothstep(0.0, 0.12, outward) * (1.0 - smoothstep(0.45, 1.0, outward));
    return opacity * vec4(colour * (0.15 + 1.8 * heat * heat) * exp(0.7 * approach) * (1.0 + streaks), 0.9);
}

void main() {
    Hit hit = hit_sphere();
    float pixel = 1.0 / radius_in_pixels(), outside = hit.impact - 1.0;
    float angle = atan(hit.miss.y, hit.miss.x + 1e-9);
    float flicker = 1.0 + 0.22 * sin(7.0 * clock + 3.0 * angle + tint.z) * sin(4.3 * clock - 2.0 * angle);
    float width = max(0.014, 0.6 * pixel), ring = exp(-min(outside * outside / (width * width), 30.0));
    float halo = exp(-4.0 * max(outside, 0.0)) * max(1.0 - hit.impact / extent, 0.0) * (1.0 - hit.coverage);
    fragment = vec4(1.8 * flicker * ring * WHITE + 0.25 * halo * WARM, hit.coverage);
    gl_FragDepth = hit.depth;
    if (tint.y <= 0.0) return;

    float facing = dot(trait.xyz, towards), tilt = sqrt(max(1.0 - facing * facing, 0.0));
    vec3 receding = normalize(cross(trait.xyz, towards) + vec3(1e-4, 0.0, 0.0));
    vec3 away = cross(towards, receding) * (facing > 0.0 ? -1.0 : 1.0);
    vec2 seen = vec2(dot(hit.miss, receding), dot(hit.miss, away));
    float squash = max(abs(facing), min(0.06 + pixel, 0.3));  // or, edge on, it would vanish

    // In place of a lens, the far side is lifted over the shadow, and a narrower copy of it is hung below.
    float lifted = mix(squash, max(squash, 0.78), 1.0 - smoothstep(0.2, 1.0, abs(seen.x) / tint.y));
    vec2 below = seen * (1.0 + 1.6 * max(outside, 0.0) / max(hit.impact, 1.0));
    vec4 far_side = seen.y > 0.0 ? gas(seen / vec2(1.0, lifted), pixel / lifted, tilt)
                                 : gas(below, 2.6 * pixel, tilt) * tilt * tilt;
    vec4 near_side = gas(seen / vec2(1.0, squash), pixel / squash, tilt) * step(seen.y, 0.0);
    fragment += (1.0 - fragment.a) * far_side;
    fragment = near_side + (1.0 - near_side.a) * fragment;
}
