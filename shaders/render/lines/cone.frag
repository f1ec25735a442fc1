#version 330
#include "common/camera.glsl"

in vec3 veil;
in float forward;
out vec4 fragment;

void main() {
    fragment = vec4(veil, 0.0);
    gl_FragDepth = depth_of(forward);
}
