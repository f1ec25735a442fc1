#version 330
// What lies before all bodies, from the ground: the sky's light, the sun's glare, and a level plain.
#include "render/sky/site.glsl"
#include "render/noise.glsl"

uniform sampler2D skylight;
uniform vec3 soil;
uniform float has_ground;
in vec2 uv;
out vec4 fragment;

// In the air and in the eye, so it lies over whatever eclipses the sun.
vec3 glare(vec3 ray) {
    float beyond = max(distance(ray, sun) - sun_radius, 0.0), pixel = pixel_scale / focal_length;
    float dazzle = 1.0 - smoothstep(4.0, 30.0, sun_radius / pixel);  // a telescope has a filter
    float spread = 1.0 / (1.0 + beyond / max(sun_radius, 9.0 * pixel));
    float risen = mix(1.0, smoothstep(-1.0, 1.0, sun.z / (sun_radius + pixel)), has_ground);
    vec3 peak = sun_color * exp(-0.5 * air * air_mass(sun.z)) * 3.0 * risen * sqrt(uncovered) * dazzle;
    return peak * spread * spread * spread;
}

vec3 ground(vec3 ray, vec4 sky) {
    float dip = max(-ray.z, 1e-4), slant = smoothstep(-1.0, 1.0, sun.z / sun_radius) * sqrt(max(sun.z, 0.0) + 0.02);
    float grain = fractal(vec3(ray.xy / dip * 0.6, 0.0), focal_length * dip * dip / 0.6, 4);
    vec3 light = sun_color * exp(-air * air_mass(sun.z)) * slant * pow(uncovered, 0.6) + 0.8 * sky.a + 0.035;
    return mix(soil * light * (1.0 + 0.45 * grain), 0.6 * sky.rgb, 0.7 * exp(-45.0 * dip) * min(4.0 * air.b, 1.0));
}

void main() {
    vec3 ray = ray_through(uv);
    vec4 sky = texture(skylight, uv);
    fragment = vec4(sky.rgb + glare(ray), 0.0);
#if GROUND
    fragment = mix(fragment, vec4(ground(ray, sky), 1.0), clamp(0.5 - ray.z * focal_length, 0.0, 1.0));
#endif
}
