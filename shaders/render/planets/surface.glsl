// What a globe looks like in even light: a map or made-up ground, under clouds.
#include "render/planets/terrain.glsl"

const float PI = 3.14159265;
const vec3 SEA = vec3(0.003, 0.014, 0.06);

uniform sampler2D image;
uniform vec3 ground_color;
uniform float seed;
uniform bool has_seas;  // whether what is deep blue in the map is water

// Equirectangular, with north at the top and longitude 0 in the middle.
vec2 place_on_map(vec3 point) {
    return vec2(0.5 + atan(point.y, point.x) / (2.0 * PI), atan(length(point.xy), point.z) / PI);
}

// Less the jump at the seam.
vec2 seamless(vec2 change) {
    return change - round(change);
}

// The albedo, with the share of open water in w.
vec4 surface(vec3 point, float pixels, out vec3 slope) {
#if MAPPED
    vec2 uv = place_on_map(point);
    vec3 color = textureGrad(image, uv, seamless(dFdx(uv)), seamless(dFdy(uv))).rgb;
    float water = has_seas ? smoothstep(0.05, 0.25, (color.b - max(1.5 * color.r, color.g)) / (color.b + 0.03)) : 0.0;
    color *= color * (0.8 + 0.2 * color);  // close to the power of 2.2
    vec4 ground = vec4(mix(color, SEA + 0.2 * color, water), water);
    slope = vec3(0.0);
#else
    vec4 ground = terrain(point, STYLE, ground_color, seed, pixels, slope);  // a constant, so the other styles cost nothing
#endif
#if CLOUDED
    ground = mix(ground, vec4(0.95, 0.95, 0.95, 0.0), cloud_cover(point, seed, pixels));
#endif
    return ground;
}
