#version 330

uniform sampler2D atlas;
uniform vec4 color;
uniform vec3 paper;
in vec2 texel;
out vec4 fragment;

void main() {
    vec2 coverage = texelFetch(atlas, ivec2(texel), 0).rg;
    vec4 letters = color * coverage.r;
    fragment = letters + vec4(paper, 1.0) * min(5.0 * coverage.g, 0.8) * color.a * (1.0 - letters.a);
}
