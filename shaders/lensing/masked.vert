#version 330
// One triangle that covers the target, at a depth between two of those that mask.frag writes.
uniform float mask_depth;

void main() {
    gl_Position = vec4(4.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1) - 1.0, 2.0 * mask_depth - 1.0, 1.0);
}
