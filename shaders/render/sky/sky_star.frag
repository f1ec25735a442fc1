#version 330

flat in vec3 color;
flat in vec2 center;
flat in float width;
out vec4 fragment;

void main() {
    vec2 offset = (gl_FragCoord.xy - center) / width;
    fragment = vec4(color * exp(-0.5 * dot(offset, offset)), 0.0);
}
