#version 330
#include "common/camera.glsl"

uniform float width;
in vec4 color;
in float across, inverse_depth, shown;
#if CLEARED
flat in vec3 cleared;
in vec2 from_globe;
#endif
out vec4 fragment;

void main() {
    if (shown < 0.0) discard;
    fragment = color * smoothstep(-0.75, 0.75, 0.5 * width * pixel_scale - abs(across));
#if CLEARED
    float away = clamp((length(from_globe) - cleared.x) / (cleared.y - cleared.x), 0.0, 1.0);
    fragment *= pow(1.0 - cleared.z * (1.0 - away), 2.0);
#endif
    gl_FragDepth = depth_of(1.0 / inverse_depth);
}
