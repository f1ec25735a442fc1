#version 330
// A puff of a comet's gas or dust: a round Gaussian that faces the eye.
#include "common/camera.glsl"
#include "lensing/bend.glsl"

const float REACH = 2.7;  // in standard deviations

in vec3 center;  // in view space
in float spread;  // its standard deviation
in vec3 peak;
flat out vec3 shine;
out vec2 deviations;

void main() {
    vec3 position = center;
    bool shown = center.z > 0.0;
#if LENSED  // a software GL would work through the lens even when it is off
    shown = shown && lens_clip(center) >= 0.0;
    position = lensed_quickly(center);
#endif
    float pixels = spread * focal_length / position.z, drawn = max(pixels, 0.8 * pixel_scale);
    // One smaller than a pixel is spread over it. One about the eye would fill the picture, and fades.
    shine = peak * pow(pixels / drawn, 1.5) * (1.0 - smoothstep(0.15, 0.6, pixels / resolution.y));
    deviations = quad_corner(gl_VertexID) * REACH;
    shown = shown && max(shine.r, shine.b) > 2e-5;
    gl_Position = shown ? at_pixel(to_pixels(position) + deviations * drawn, depth_of(position.z)) : CULLED;
}
