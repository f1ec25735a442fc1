#version 330
// A smaller or larger copy, from four bilinear taps that lie `spread` either side of the centre.

uniform sampler2D source;
uniform vec2 spread;
uniform float share;  // its opacity, over the finer blur that is already there
in vec2 uv;
out vec4 fragment;

void main() {
    vec2 other = vec2(spread.x, -spread.y);
    vec3 sum = texture(source, uv + spread).rgb + texture(source, uv - spread).rgb
             + texture(source, uv + other).rgb + texture(source, uv - other).rgb;
    fragment = vec4(min(0.25 * sum, 6e4), 1.0) * share;  // the limit of a half float
}
