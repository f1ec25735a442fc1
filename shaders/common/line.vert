#version 330
// A segment as a quad in pixels. Its ends are square, so that a chain of them does not overlap itself.
#include "common/camera.glsl"
#include "lensing/bend.glsl"

uniform float width;
in vec3 start, end;
in vec4 start_color, end_color;
#if CLEARED
in vec3 globe, clearing;  // its centre; the radii between which the line fades in, and by how much it fades
flat out vec3 cleared;    // the same, in pixels
out vec2 from_globe;
#endif
out vec4 color;
out float across, inverse_depth, shown;

void main() {
    vec2 corner = quad_corner(gl_VertexID);
    bool at_end = corner.x > 0.0;
#if LENSED  // a software GL would work through the lens even when it is off
    shown = lens_clip(at_end ? end : start);
    vec3 from = start, to = end;
    if (max(lens_clip(start), lens_clip(end)) >= 0.0) {
        from = lensed_quickly(start);
        to = lensed_quickly(end);
    }
#else
    shown = 1.0;
    vec3 from = start, to = end;
#endif
    vec2 a = to_pixels(from), b = to_pixels(to);
    vec2 along = (b - a) / max(distance(a, b), 1e-6);

    color = at_end ? end_color : start_color;
    inverse_depth = 1.0 / (at_end ? to.z : from.z);
    across = corner.y * (0.5 * width * pixel_scale + 0.75);
    vec2 pixel = (at_end ? b : a) + across * vec2(-along.y, along.x);
#if CLEARED
#if LENSED
    vec3 middle = lensed_quickly(globe);
#else
    vec3 middle = globe;
#endif
    from_globe = middle.z > 0.0 ? pixel - to_pixels(middle) : vec2(0.0);
    cleared = middle.z > 0.0 ? vec3(clearing.xy * focal_length / middle.z, clearing.z) : vec3(0.0, 1.0, 0.0);
#endif
    gl_Position = min(from.z, to.z) > 0.0 ? at_pixel(pixel, 0.5) : CULLED;
}
