#version 330
// Many rays for a pixel of the photon ring or the shadow's edge. They gather the images of the disk that are
// too thin to interpolate. Those are too thin to show streaks as well, so the sum stays good while at rest.
#include "lensing/grid.glsl"
#include "lensing/disk.glsl"
#include "lensing/rim.glsl"

uniform sampler2D cells;
uniform int ray_count, first_ray;
uniform float lattice_shift;  // from 0 to 1, so that each pass adds new places
out vec4 sum;

const float GOLDEN = 0.618034;

void main() {
    int skipped = smooth_images(of_cell(cells, gl_FragCoord.xy));
    vec3 hole = vec3(0.0, 0.0, 1.0) * view_to_look, middle = view_direction(gl_FragCoord.xy);
    vec2 outward = normalize(middle.xy * hole.z - hole.xy * middle.z + 1e-12);
    sum = vec4(0.0);
    for (int index = 0; index < ray_count; index++) {
        // A lattice for a disk seen edge on. Rings slip through one at some angles, so they get a row across them.
        vec2 lattice = vec2((index + lattice_shift) / ray_count, fract(0.5 + (first_ray + index) * GOLDEN)) - 0.5;
        vec3 look = look_direction(gl_FragCoord.xy + (skipped == 0 ? lattice : lattice.x * outward));
        Ray ray = launch(look);
        vec4 light = vec4(0.0), point;
        while (ray.fate == UNFINISHED) {
            if (next_crossing(ray, disk.outer_u, disk.inner_u, point) && ray.crossed > skipped) {
                light = over(light, disk_light(ray, point.w, 0.0) * ring_gain(ray.crossed - 1, point.x));
            }
        }
        sum += over(light, ray.fate == ESCAPED ? vec4(rim_light(deflection(ray, look)), 0.0) : vec4(0.0, 0.0, 0.0, 1.0));
    }
}
