#version 330
// The shipped geodesics with an opaque disk: radius and redshift, or sky direction, and then the ray's fate.
// Directions come from a texture if TABLE is defined, and otherwise from a pinhole camera.
#include "lensing/geodesic.glsl"

uniform vec2 solid_u, size;
uniform float tn;
uniform sampler2D looks;
out vec4 result;

void main() {
#ifdef TABLE
    Ray ray = launch(texelFetch(looks, ivec2(gl_FragCoord.xy), 0).xyz);
#else
    Ray ray = launch(normalize(vec3((2.0 * gl_FragCoord.xy - size) / size.y * tn, 1.0)));
#endif
    vec4 point;
    bool on_disk = next_crossing(ray, solid_u.x, solid_u.y, point);
    result = on_disk ? vec4(1.0 / point.w, redshift(ray, point.w), atan(point.y, point.x), -1.0)
                     : vec4(sky_direction(ray), ray.fate);
}
