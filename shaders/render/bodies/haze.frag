#version 330
// Soft light that was drawn small, added to the picture at one distance.
#include "common/camera.glsl"

uniform sampler2D haze;
uniform float forward;
in vec2 uv;
out vec4 fragment;

void main() {
    fragment = vec4(texture(haze, uv).rgb, 0.0);
    gl_FragDepth = depth_of(forward);
}
