#version 330
#include "common/camera.glsl"

const float PI = 3.14159265;

uniform mat3 view_to_world;
uniform sampler2D panorama;
in vec2 uv;
out vec4 fragment;

void main() {
    vec3 ray = view_to_world * normalize(vec3((uv - 0.5) * resolution, focal_length));
    vec2 place = vec2(-atan(ray.y, ray.x) / (2.0 * PI), acos(clamp(ray.z, -1.0, 1.0)) / PI);
    fragment = vec4(textureLod(panorama, place, 0.0).rgb, 0.0);
}
