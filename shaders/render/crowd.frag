#version 330
// The summed light of many bodies: part sharp and part smooth, then compressed so that no core burns out.

uniform sampler2D sharp, blurred;
uniform float gain, sharp_share;
uniform int reduction;
in vec2 uv;
out vec4 fragment;

void main() {
    vec3 grains = texelFetch(sharp, ivec2(gl_FragCoord.xy) / reduction, 0).rgb;
    vec3 light = gain * mix(texture(blurred, uv).rgb, grains, sharp_share);
    float level = max(max(light.r, light.g), max(light.b, 1e-4));
    fragment = vec4(light * 0.55 * log(1.0 + level / 0.55) / level, 0.0);  // a logarithm that keeps the hue
}
