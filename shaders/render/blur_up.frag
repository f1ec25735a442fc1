#version 330
// A larger, smoother copy, blended over the finer blur that is already there.

uniform sampler2D source;
uniform vec2 spread;
uniform float share;
in vec2 uv;
out vec4 fragment;

void main() {
    vec2 other = vec2(spread.x, -spread.y);
    vec3 sum = texture(source, uv + spread).rgb + texture(source, uv - spread).rgb
             + texture(source, uv + other).rgb + texture(source, uv - other).rgb;
    fragment = vec4(0.25 * sum, 1.0) * share;
}
