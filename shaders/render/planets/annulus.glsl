// For vertex shaders that draw a strip of triangles between two circles about a body.
#include "common/camera.glsl"
#include "lensing/bend.glsl"
#include "render/planets/spheroid.glsl"

uniform vec3 center;
uniform float radius;  // of the equator
uniform vec2 bounds;   // of the strip, in those radii
in vec3 corner;        // a point on a polygon round the unit circle; z is 0 for the inner edge and 1 for the outer

// Where it is seen: the direction, and the distance in w.
vec4 placed() {
    vec3 position = lensed(center);
    return vec4(normalize(position), length(position));
}

vec3 across(vec3 axis) {
    vec3 x = normalize(cross(axis, abs(axis.x) < 0.7 ? vec3(1.0, 0.0, 0.0) : vec3(0.0, 1.0, 0.0)));
    return corner.x * x + corner.y * cross(axis, x);
}

// `view` is in units of the body's distance.
vec4 projected(vec3 view) {
    bool shown = lens_shows_body(center) && lens_shrink > 0.15;
    return shown ? vec4(2.0 * focal_length * view.xy / resolution, 0.5 * view.z - 1e-6, view.z) : CULLED;
}
