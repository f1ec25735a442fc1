#version 330
// The sky's own light: single scattering in a flat layer, with a twilight fitted by eye. It is smooth, and so is
// drawn small. Alpha is its brightness at the zenith.
#include "render/sky/site.glsl"

uniform vec3 air_color;
in vec2 uv;
out vec4 fragment;

float daylight() {
    if (sun.z > 0.0) return 0.22 + 0.78 * sqrt(smoothstep(0.0, 0.5, sun.z));
    return 0.22 * exp(18.0 * sun.z) * smoothstep(-0.32, -0.1, sun.z);
}

vec3 skylight(vec3 ray) {
    float cosine = dot(ray, sun), low = exp(-5.0 * max(ray.z, 0.0)), sunward = max(0.5 + 0.5 * cosine, 0.0);
    vec3 scattered = 1.0 - exp(-air * min(air_mass(ray.z), 9.0));
    scattered = mix(scattered, vec3(scattered.b), 0.6 * low * low);  // haze whitens the horizon
    vec3 absorbed = air + vec3(0.0, air.g - air.r, 0.0);             // with ozone, or dusk would be green
    vec3 reddened = exp(-absorbed * air_mass(max(sun.z, 0.0) + 0.02) * (0.02 + 0.42 * low));
    float phase = 1.15 + 0.25 * cosine * cosine + 2.5 * low * pow(sunward, 6.0) * exp(-6.0 * abs(sun.z));
    // In the umbra the only light comes from outside it, low down and from far away.
    vec3 umbra = 0.035 + 0.3 * pow(low, 3.0) * exp(-6.0 * absorbed);
    return sun_color * air_color * daylight() * scattered * reddened * mix(umbra, vec3(phase), pow(uncovered, 0.6));
}

void main() {
    fragment = vec4(skylight(ray_through(uv)), skylight(vec3(0.0, 0.0, 1.0)).g);
}
