#version 430
// Adds the pull of the sources from `first` to `last` on every body. A work group loads a tile of them together.
#include "gravity/points.glsl"

uniform int first;
uniform int last;

shared Point tile[WORK_GROUP];

void main() {
    int body = int(gl_GlobalInvocationID.x);
    int lane = int(gl_LocalInvocationID.x);
    Point target = point_at(min(body, bodies - 1));
    vec4 sum = vec4(0.0);
    for (int start = first; start < last; start += WORK_GROUP) {
        tile[lane] = point_at(min(start + lane, last - 1));
        barrier();
        vec4 tile_sum = vec4(0.0);  // short sums lose less to rounding
        for (int k = 0; k < min(WORK_GROUP, last - start); k++) {
            vec3 offset = offset_to(tile[k], target);
            tile_sum += monopole(tile[k].high.w, offset, start + k == body ? 0.0 : inverse_distance(offset));
        }
        sum += tile_sum;
        barrier();
    }
    if (body < bodies) field[body] += sum;
}
