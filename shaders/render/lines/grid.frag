#version 330
#include "common/camera.glsl"

in vec3 color;
in float across, shown;
out vec4 fragment;

void main() {
    fragment = vec4(color * step(0.0, shown) * smoothstep(-0.75, 0.75, 0.5 * pixel_scale - abs(across)), 0.0);
}
