#version 330
// Blended over the bloom, which it scales by `bloom_gain`. It shows wherever nothing solid is in `light`.
#include "common/camera.glsl"

const float PI = 3.14159265;

uniform mat3 view_to_galactic;
uniform sampler2D panorama, light;
uniform float gain, bloom_gain;
in vec2 uv;
out vec4 fragment;

void main() {
    vec3 ray = view_to_galactic * normalize(vec3((uv - 0.5) * resolution, focal_length));
    vec2 place = vec2(-atan(ray.y, ray.x) / (2.0 * PI), acos(clamp(ray.z, -1.0, 1.0)) / PI);
    float open = 1.0 - min(texture(light, uv).a, 1.0);
    fragment = vec4(gain * open * textureLod(panorama, place, 0.0).rgb, 1.0 - bloom_gain);
}
