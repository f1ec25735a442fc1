#version 330
#include "common/camera.glsl"

const int RING = 0, DOT = 1, CROSS = 2;
const float STROKE = 0.7;  // half the width

uniform int shape;
uniform float radius;
uniform vec4 color;
in vec2 offset;
out vec4 fragment;

// Negative inside the mark.
float distance_to_mark(vec2 p) {
    float r = length(p), off_axis = min(p.x, p.y);
    if (shape == DOT) return r - radius;
    if (shape == CROSS) return max(off_axis - STROKE, r - radius);
    float ring = abs(r - radius) - STROKE;
    return shape == RING ? ring : max(ring, 0.35 * radius - off_axis);
}

void main() {
    fragment = color * clamp(0.5 - distance_to_mark(abs(offset)) * pixel_scale, 0.0, 1.0);
}
