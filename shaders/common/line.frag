#version 330
#include "common/camera.glsl"

uniform float width;
in vec4 color;
in float across, nearness, shown;
out vec4 fragment;

void main() {
    if (shown < 0.0) discard;
    fragment = color * smoothstep(-0.75, 0.75, 0.5 * width * pixel_scale - abs(across));
    gl_FragDepth = depth_of(1.0 / nearness);
}
