#version 330
// Traces the corners of the cells. What it keeps varies smoothly, so pixels can interpolate it.
#include "lensing/grid.glsl"
#include "lensing/geodesic.glsl"

layout(location = 0) out vec4 sky;       // direction and deflection, which is hugely negative for a captured ray
layout(location = 1) out vec4 radii;     // 1/r at the first four crossings of the disk's plane
layout(location = 2) out vec4 azimuths;  // cosine and sine at the first two

void main() {
    vec3 look = look_direction(floor(gl_FragCoord.xy) * float(cell_size));
    Ray ray = launch(look);
    vec4 found_u = vec4(0.0), found_azimuths = vec4(1.0, 0.0, 1.0, 0.0), point;
    while (ray.fate == UNFINISHED) {
        int order = next_crossing(ray, 0.0, 1.0, point) ? ray.crossed - 1 : -1;
        found_u = mix(found_u, point.wwww, equal(ivec4(order), ivec4(0, 1, 2, 3)));
        found_azimuths = mix(found_azimuths, point.xyxy, equal(ivec4(order), ivec4(0, 0, 1, 1)));
    }
    bool escaped = ray.fate == ESCAPED;
    sky = escaped ? vec4(sky_direction(ray), deflection(ray, look)) : vec4(0.0, 0.0, 0.0, -1e6);
    // A crossing that the ray never makes lies where the ray ends: at infinity, or in the hole.
    radii = mix(found_u, vec4(escaped ? 0.0 : 1.0), lessThanEqual(ivec4(ray.crossed), ivec4(0, 1, 2, 3)));
    azimuths = found_azimuths;
}
