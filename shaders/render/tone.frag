#version 330
// From HDR light to the screen. Alpha in `light` marks what is solid.

const vec3 PAPER = vec3(0.97, 0.97, 0.96);

uniform sampler2D light, haze;
uniform float exposure, haze_gain;
in vec2 uv;
out vec4 fragment;

// (1 - exp(-x))^(1 / 2.2) to 0.01, without the exponentials, which are slow on a software GL.
vec3 develop(vec3 color) {
    vec3 x = min(exposure * color, 1e3), grown = x * (1.0 + x * (0.44 + 0.28 * x));
    vec3 root = sqrt(grown / (1.0 + grown));
    return root * (1.22 + root * (0.16 * root - 0.38));
}

// Light becomes ink of the same hue. White has no hue, and becomes dark.
vec3 printed(vec4 color) {
    float level = max(max(color.r, color.g), max(color.b, 1e-6));
    vec3 hue = color.rgb / level;
    float saturation = 1.0 - min(hue.r, min(hue.g, hue.b));
    vec3 ink = hue * hue * mix(0.3, 0.8, saturation);
    vec3 page = mix(ink, PAPER, exp(-3.0 * pow(exposure * level, 0.9)));
    vec3 solid = mix(hue, ink, 0.85 * smoothstep(2.0, 6.0, level)) * min(level, 2.5);  // a star is no white hole
    return mix(page, 0.95 * develop(solid), color.a);
}

void main() {
    vec4 color = max(texture(light, uv), 0.0);
#ifdef LIGHT_THEME
    vec3 shown = printed(color);
#else
    vec3 shown = develop(color.rgb + haze_gain * texture(haze, uv).rgb);
#endif
    float dither = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;  // hides bands in dim glows
    fragment = vec4(shown + dither / 256.0, 1.0);
}
