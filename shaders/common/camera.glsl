// View space is right, up and forward from the eye, in units of the camera's distance from its target.
// Pixels are the target's own, from its bottom left corner.

uniform vec2 resolution;
uniform float focal_length;  // in pixels
uniform float pixel_scale;   // pixels in one pixel of the window

const vec4 CULLED = vec4(2.0, 2.0, 2.0, 1.0);  // a gl_Position outside the picture

vec2 to_pixels(vec3 view) {
    return 0.5 * resolution + focal_length * view.xy / view.z;
}

// Logarithmic, from 0 to 1, so that one depth buffer serves a moon and its galaxy.
float depth_of(float forward) {
    return clamp(0.25 + log2(forward) / 96.0, 0.0, 0.999);
}

vec4 at_pixel(vec2 pixel, float depth) {
    return vec4(2.0 * pixel / resolution - 1.0, 2.0 * depth - 1.0, 1.0);
}

// From -1 to 1, for gl_VertexID 0 to 3.
vec2 quad_corner(int vertex) {
    return 2.0 * vec2(vertex & 1, vertex >> 1) - 1.0;
}
