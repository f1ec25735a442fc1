#version 330
// The skin of a shadow cone. GL cuts it at the near plane, since the eye may be inside.
#include "common/camera.glsl"

const float NEAR = 1e-4;

in vec3 position;  // in view space
in vec3 shade;
out vec3 veil;
out float forward;

void main() {
    veil = shade;
    forward = position.z;
    gl_Position = vec4(2.0 * focal_length * position.xy / resolution, position.z - 2.0 * NEAR, position.z);
}
