#version 330
// The quad that covers a sphere, or the glow round one, exactly in perspective.
#include "common/camera.glsl"
#include "lensing/bend.glsl"

in vec3 center;
in float radius;
in float reach;  // of the quad, in radii
in vec3 color;
in vec4 traits;  // for the fragment shader alone
in vec3 key_light, fill_light;

flat out vec3 towards, tint, key, fill;
flat out float sine, range, extent;  // radius over distance; distance; reach
flat out vec4 trait;

#ifdef HOT
in vec4 hot_spot, hot_state;
in vec3 hot_light;
flat out vec4 spot, heat;
flat out vec3 mean_glow;
#endif

// x / z of a tangent from the eye to a circle: the left one for side -1, the right one for 1.
float tangent_slope(float x, float z, float r, float side) {
    return (x * z + side * r * sqrt(x * x + z * z - r * r)) / (z * z - r * r);
}

void main() {
    vec3 position = lensed(center);
    range = length(position);
    towards = position / range;
    sine = radius * lens_shrink / range;
    extent = reach;
    tint = color;
    trait = traits;
    key = key_light;
    fill = fill_light;
#ifdef HOT
    spot = hot_spot;
    heat = hot_state;
    mean_glow = hot_light;
#endif

    vec2 corner = quad_corner(gl_VertexID);
    float r = sine * reach;
    vec2 pixel = (0.5 + 0.5 * corner) * resolution;  // a sphere beside the eye has no bounds on the screen
    if (towards.z > 1.01 * r) {
        vec2 slope = vec2(tangent_slope(towards.x, towards.z, r, corner.x),
                          tangent_slope(towards.y, towards.z, r, corner.y));
        vec2 round_slope = (towards.xy + corner * r * inversesqrt(1.0 - r * r)) / towards.z;
        slope = corner * max(corner * slope, corner * round_slope);  // small ones are drawn round
        pixel = clamp(to_pixels(vec3(slope, 1.0)) + corner, vec2(0.0), resolution);
    }
    bool shown = sine < 1.0 && towards.z > -r && lens_shows_body(center) && lens_shrink > 0.15;
    gl_Position = shown ? at_pixel(pixel, 0.5) : CULLED;
}
