#version 330
// Covers the lines of sight that pass a body between two distances from its centre.
#include "render/planets/annulus.glsl"

flat out vec3 towards;
flat out float sine, range;  // radius over distance; distance

void main() {
    vec4 place = placed();
    towards = place.xyz;
    range = place.w;
    sine = radius * lens_shrink / range;

    vec3 eye = stretched(-towards / sine);
    float away = length(eye), margin = 2.0 * (1.0 + stretch) / (sine * focal_length);
    float r = corner.z > 0.0 ? bounds.y + margin : max(bounds.x - margin, 0.0);
    if (away < 1.1 * (bounds.y + margin)) {  // from so close, it may be anywhere in the picture
        gl_Position = projected(vec3(corner.xy * corner.z * resolution / focal_length, 1.0));
    } else {
        gl_Position = projected(towards + sine * r * inversesqrt(1.0 - r * r / (away * away)) * squashed(across(eye / away)));
    }
}
