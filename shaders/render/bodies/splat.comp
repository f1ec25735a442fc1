#version 430
// As splat.py, for bodies that are on the card. The sums are integers, so that a picture repeats.
#include "card/thread.glsl"

layout(std430) readonly buffer Position { double position[]; };
layout(std430) readonly buffer Lights { float lights[]; };  // by row: linear colour times brightness
layout(std430) readonly buffer Blockers { vec4 blockers[]; };
layout(std430) buffer Image { uint image[]; };  // four for each pixel, in steps of 1 / `levels` until all are added
layout(std430) buffer Tiles { uint tiles[]; };

uniform dvec3 eye;
uniform mat3 to_view;
uniform double per_distance;
uniform ivec2 size;
uniform float focal_length, nearest, farthest, levels;
uniform int blocker_count, tile;

void main() {
    if (THREAD >= threads) return;
#if ADDS
    vec3 view = to_view * vec3((ROW(position, THREAD) - eye) * per_distance);
    vec2 place = 0.5 * vec2(size - 1) + focal_length * view.xy / view.z;
    bool in_picture = all(greaterThanEqual(place, vec2(0.0))) && all(lessThan(place, vec2(size - 1)));
    if (!(nearest < view.z && view.z <= farthest && in_picture)) return;
    for (int index = 0; index < blocker_count; index++) {
        vec4 sphere = blockers[index];
        if (distance(clamp(dot(sphere.xyz, view) / dot(view, view), 0.0, 1.0) * view, sphere.xyz) < sphere.w) return;
    }
    vec3 light = levels * clamp(1.0 / view.z, 0.5, 2.0) * vec3(ROW(lights, THREAD));
    ivec2 coarse = ivec2(place) / tile;
    atomicAdd(tiles[coarse.y * (size.x / tile + 1) + coarse.x], uint((light.r + light.g + light.b) / 3.0 + 0.5));
    for (int corner = 0; corner < 4; corner++) {
        ivec2 beside = ivec2(corner % 2, corner / 2), pixel = ivec2(place) + beside;
        vec2 shares = mix(1.0 - fract(place), fract(place), vec2(beside));
        uvec3 added = uvec3(shares.x * shares.y * light + 0.5);
        int first = 4 * (pixel.y * size.x + pixel.x);
        for (int channel = 0; channel < 3; channel++) atomicAdd(image[first + channel], added[channel]);
    }
#else
    image[THREAD] = floatBitsToUint(float(image[THREAD]) / levels);
#endif
}
