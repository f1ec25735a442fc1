#version 330
// From HDR light to the screen. Alpha in `light` marks what is solid.

const vec3 PAPER = vec3(0.97, 0.97, 0.96);

uniform sampler2D light, bloom;
uniform float exposure, bloom_gain;
in vec2 uv;
out vec4 fragment;

vec3 develop(vec3 color) {
    return pow(1.0 - exp(-exposure * color), vec3(1.0 / 2.2));
}

// Light becomes ink of the same hue. White has no hue, and becomes dark.
vec3 printed(vec4 color) {
    float level = max(max(color.r, color.g), max(color.b, 1e-6));
    vec3 hue = color.rgb / level;
    float saturation = 1.0 - min(hue.r, min(hue.g, hue.b));
    vec3 ink = hue * hue * mix(0.25, 0.8, smoothstep(0.05, 0.4, saturation));
    vec3 page = mix(ink, PAPER, exp(-3.0 * pow(exposure * level, 0.9)));
    vec3 solid = mix(hue, ink, 0.85 * smoothstep(2.0, 6.0, level)) * min(level, 2.5);  // a star is no white hole
    return mix(page, 0.95 * develop(solid), color.a);
}

void main() {
    vec4 color = max(texelFetch(light, ivec2(gl_FragCoord.xy), 0), 0.0);
#ifdef LIGHT_THEME
    vec3 shown = printed(color);
#else
    vec3 shown = develop(color.rgb + bloom_gain * texture(bloom, uv).rgb);
#endif
    float dither = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;  // hides bands in dim glows
    fragment = vec4(shown + dither / 256.0, 1.0);
}
