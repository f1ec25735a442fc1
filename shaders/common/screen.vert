#version 330
// One triangle that covers the target.
uniform float screen_depth;  // from 0 to 1, for a pass that the depth buffer masks
out vec2 uv;

void main() {
    uv = 2.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(2.0 * uv - 1.0, 2.0 * screen_depth - 1.0, 1.0);
}
