#version 330
// The rubber sheet: ribbons along x and y in the reference plane, sunk by the potential.
// Sheet coordinates start below the camera's target, in units of the camera's distance.
#include "common/camera.glsl"
#include "lensing/bend.glsl"

const vec3 SHALLOW = vec3(0.008, 0.018, 0.06), DEEP = vec3(0.01, 0.3, 0.42);
const float UNSEEN = 0.004;  // a line this faint gets no width, and costs nothing

uniform vec4 sources[MOST_SOURCES];  // x, y, squared softening and height, mass over the deepest potential
uniform int source_count;
uniform float rim;                   // the potential at which the sheet is level
uniform float sag, radius, spacing, minor_opacity, opacity;
uniform vec2 phase;                  // where the middle lines cross
uniform mat3 sheet_to_view;
uniform vec3 sheet_origin;

in vec4 vertex;  // the line's number, the place along it from -1 to 1, its axis, and the ribbon's side
out vec3 color;
out float across, shown;

// The depth of the potential from 0 to 1, and its slope along a direction.
vec2 well(vec2 point, vec2 direction) {
    vec2 potential = vec2(-rim, 0.0);
    for (int i = 0; i < source_count; i++) {
        vec2 offset = point - sources[i].xy;
        float closeness = inversesqrt(dot(offset, offset) + sources[i].z);
        potential += sources[i].w * closeness * vec2(1.0, -dot(offset, direction) * closeness * closeness);
    }
    return potential;
}

void main() {
    vec2 along = vec2(1.0 - vertex.z, vertex.z);
    float offset = dot(phase, along.yx) + spacing * vertex.x;
    vec2 point = offset * along.yx + vertex.y * sqrt(max(radius * radius - offset * offset, 0.0)) * along;
    vec2 depth = well(point, along);
    vec3 view = sheet_origin + sheet_to_view * vec3(point, -sag * depth.x);
    vec3 ahead = view + 1e-3 * (sheet_to_view * vec3(along, -sag * depth.y));
    shown = 1.0;
#if LENSED  // a software GL would work through the lens even when it is off
    shown = lens_clip(view);
    view = lensed_quickly(view);
    ahead = lensed_quickly(ahead);
#endif

    float fade = pow(1.0 - smoothstep(0.2 * radius, radius, length(point)), 1.5) * smoothstep(0.1, 0.35, view.z);
    fade *= opacity * (mod(vertex.x, 2.0) > 0.5 ? minor_opacity : 1.0);
    color = mix(SHALLOW, DEEP, pow(clamp(depth.x, 0.0, 1.0), 2.0)) * fade;

    view.z = max(view.z, 0.02);
    ahead.z = max(ahead.z, 0.02);
    vec2 pixel = to_pixels(view), tangent = normalize(to_pixels(ahead) - pixel + 1e-6);
    across = vertex.w * (0.5 * pixel_scale + 0.75);
    gl_Position = at_pixel(pixel + step(UNSEEN, fade) * across * vec2(-tangent.y, tangent.x), depth_of(view.z));
}
