#version 330
// Dear ImGui's vertices: in pixels of the window, from its top left corner.
uniform vec2 window_size;
in vec2 position;
in vec2 texel;
in vec4 color;
out vec2 uv;
out vec4 tint;

void main() {
    uv = texel;
    tint = color;
    gl_Position = vec4(position / window_size * vec2(2, -2) + vec2(-1, 1), 0, 1);
}
