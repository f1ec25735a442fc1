#version 330

uniform float sigma, gain;
flat in vec3 color;
flat in vec2 center;
out vec4 fragment;

void main() {
    vec2 offset = (gl_FragCoord.xy - center) / sigma;
    fragment = vec4(gain * color * exp(-0.5 * dot(offset, offset)), 0.0);
}
