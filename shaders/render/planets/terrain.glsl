// Made-up ground, on the unit sphere in a body's own axes. Colours are linear albedos.
#include "render/noise.glsl"

const int ROCK = 0, OCEAN = 1, GAS = 2;

uniform float contrast = 1.0, cratering = 1.0;
uniform float ice_edge = 2.0;  // of a rocky world's polar caps: the sine of its latitude

vec3 rock(vec3 color, float height, float detail, float latitude) {
    float plains = contrast * (1.0 - smoothstep(-0.18, 0.02, height));
    vec3 ground = color * mix(vec3(0.8, 0.78, 0.75), vec3(0.36, 0.37, 0.41), plains) * max(1.0 + 0.7 * contrast * detail, 0.2);
    return mix(ground, vec3(0.85), smoothstep(0.0, 0.01, latitude + 0.04 * height - ice_edge));
}

vec4 ocean_world(vec3 color, float height, float detail, float latitude) {
    float dryness = smoothstep(-0.1, 0.35, height + 0.4 * detail - 1.2 * abs(latitude - 0.35));
    vec3 land = mix(vec3(0.05, 0.12, 0.03), vec3(0.42, 0.31, 0.16), dryness);
    vec3 sea = color * mix(0.16, 0.36, smoothstep(-0.05, 0.1, height));
    vec4 ground = mix(vec4(sea, 1.0), vec4(land, 0.0), smoothstep(0.09, 0.1, height));
    return mix(ground, vec4(0.9, 0.9, 0.9, 0.0), smoothstep(0.9, 0.93, latitude + 0.15 * height));
}

vec3 gas_giant(vec3 color, float bands, float z) {
    vec3 belts = 0.55 * color * sqrt(color / max(color.r, max(color.g, max(color.b, 1e-4))));
    vec3 banded = mix(belts, mix(color, vec3(0.8), 0.15), smoothstep(-0.5, 0.5, bands)) * (1.0 - 0.35 * z * z * z * z);
    return mix(0.8 * color, banded, contrast);
}

// The albedo, with the share of water in w. `pixels` is how many there are in a radius.
vec4 terrain(vec3 point, int style, vec3 color, float seed, float pixels, out vec3 slope) {
    float height = fractal(1.9 * point + seed, pixels / 1.9, style == GAS ? 2 : 9);
    vec3 stretched = point * (style == ROCK ? vec3(7.0) : vec3(3.5, 3.5, 8.0));
    float detail = fractal(stretched + (style == ROCK ? 0.0 : 1.6) * height - seed, pixels / (style == GAS ? 16.0 : 8.0), 8);
    slope = vec3(0.0);
    if (style == OCEAN) return ocean_world(color, height, detail, abs(point.z));
    if (style == GAS) {
        float bands = stripes(9.0 * point.z + 0.25 * height + 0.45 * detail + seed, pixels / 9.0);
        return vec4(gas_giant(color, bands + 0.2 * detail, point.z), 0.0);
    }
    detail += 0.8 * fractal(150.0 * point, pixels / 150.0 - 3.0, 6);  // grit, seen from a low orbit
    vec4 cratered = cratering * craters(2.5 * point + seed, pixels / 2.5, 7);
    slope = 0.4 * (cratered.xyz - point * dot(cratered.xyz, point));
    return vec4(rock(color, height, detail + 0.7 * cratered.w, abs(point.z)), 0.0);
}

// The share of the ground that clouds hide. They gather at the equator and in the storm tracks, and avoid the deserts.
float cloud_cover(vec3 point, float seed, float pixels) {
    vec3 swirl = vec3(noise(4.3 * point + seed + 11.0), noise(4.3 * point.yzx + seed + 23.0), 0.0);
    vec3 blown = point * vec3(4.5, 4.5, 7.0) + 0.7 * swirl.xyx + seed;
    float climate = 0.075 * cos(7.5 * min(abs(point.z), 0.84));
    float weather = fractal(blown, pixels / 7.0, 4);
    weather = 0.8 * weather + 0.3 * fractal(22.0 * point + 2.5 * blown + 3.0 * weather, pixels / 44.0, 8);
    float cover = smoothstep(-0.06, 0.62, weather + climate);
    return 0.95 * cover * sqrt(cover);
}
