#version 330
// What lies behind all bodies, from the ground: a veil, as daylight hides the stars, and the corona at totality.
#include "render/sky/site.glsl"
#include "render/noise.glsl"

uniform sampler2D skylight;
uniform mat3 site_to_world;
in vec2 uv;
out vec4 fragment;

// It shows only as the last sliver of the disc goes. Its fall with height is gentler than the truth.
vec3 corona(vec3 ray) {
    float r = clamp(distance(ray, sun) / max(sun_radius, 2.0 * pixel_scale / focal_length), 1.0, 9.0);
    vec3 outward = site_to_world * normalize(ray - sun * dot(ray, sun) + 1e-9);
    float streamers = 1.0 + 1.3 * smoothstep(0.9, 2.0, r) * fractal(2.2 * outward + 7.0, r < 9.0 ? 40.0 : 0.0, 4);
    float light = 1.6 * exp(6.0 * (1.0 - r)) + 0.55 * max(streamers, 0.1) / (r * r * r * r);
    return vec3(0.92, 0.96, 1.0) * min(9.0 * sun_color.g, 1.0) * exp(-uncovered / 0.01) * light * (1.0 - r / 9.0);
}

void main() {
    vec3 sky = texture(skylight, uv).rgb;
    fragment = vec4(0.0, 0.0, 0.0, 1.0 - exp(-220.0 * max(sky.r, sky.b)));
#if CORONA
    fragment.rgb = corona(ray_through(uv));
#endif
}
