#version 330
#include "render/planets/daylight.glsl"

uniform vec3 sun;
flat in vec4 paint;
flat in float pixels, sunshine, depth;
out vec4 fragment;

void main() {
    vec2 offset = (gl_PointCoord - 0.5) * vec2(1.0, -1.0) * (2.0 + 1.0 / pixels);
    vec3 normal = vec3(offset, -sqrt(max(1.0 - dot(offset, offset), 0.0)));
    float daylight = mix(0.9, max(dot(normal, sun), 0.0), smoothstep(1.0, 6.0, pixels));
    float cover = paint.a * clamp(0.5 + (1.0 - length(offset)) * pixels, 0.0, 1.0);
    fragment = vec4(paint.rgb * (SUNSHINE * sunshine * daylight + 0.02), 1.0) * cover;
    gl_FragDepth = depth;
}
