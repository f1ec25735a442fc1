#version 330
// The summed light of many bodies: part sharp and part smooth, then compressed so that no core burns out.

const float KNEE = 0.25;

uniform sampler2D sharp, blurred;
uniform float gain, sharp_share, lone_mist;
in vec2 uv;
out vec4 fragment;

void main() {
    vec3 grains = texture(sharp, uv).rgb;
    vec3 mist = texture(blurred, uv).rgb;
    float level = max(mist.r, max(mist.g, mist.b));
    // Dimming by the surroundings, not by the pixel, keeps the hue and lets a lone star sparkle.
    float dimming = inversesqrt(1.0 + gain * level / KNEE);
    mist *= level / (level + lone_mist);  // a body on its own is a speck, not a smudge
    fragment = vec4(gain * dimming * mix(mist, grains, sharp_share), 0.0);
}
