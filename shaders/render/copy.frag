#version 330

uniform sampler2D source;
in vec2 uv;
out vec4 fragment;

void main() {
    fragment = texture(source, uv);
}
