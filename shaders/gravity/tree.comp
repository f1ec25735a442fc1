#version 430
// Each body walks the tree for up to STEPS nodes, and the next dispatch goes on from there.
//
// The nodes are the cells, then the bodies in Morton order, so neighbouring threads take similar paths.
// For a cell, middle.w is its radius and low.w the trace of its second moments.
#include "gravity/points.glsl"

struct Link {
    int next;         // the node after this one and all that it holds
    int inside;       // the first node that it holds
    int start, stop;  // its bodies
};

struct Walker {
    int body;
    int node;     // the next to visit
    float scale;  // the acceleration that its errors are judged against
};

layout(std430, binding = 4) readonly buffer Links { Link links[]; };
layout(std430, binding = 5) readonly buffer Moments { float moments[][6]; };  // xx xy xz yy yz zz, per unit mass
layout(std430, binding = 6) buffer Walkers { Walker walkers[]; };
layout(std430, binding = 7) buffer Unfinished { int unfinished; };

uniform int cells;
uniform float largest_angle;
uniform float largest_error;

// With Q the second moments and u the direction: psi = m/r (1 + (3 u.Q.u - tr Q) / 2r^2).
vec4 multipole(int cell, Point source, vec3 offset, float inverse) {
    float q[6] = moments[cell];
    vec3 direction = offset * inverse;
    float inverse2 = inverse * inverse;
    vec3 skew = mat3(q[0], q[1], q[2], q[1], q[3], q[4], q[2], q[4], q[5]) * direction * inverse2;
    float along = dot(skew, direction);
    float trace = source.low.w * inverse2;
    precise float pull = source.high.w * inverse2;
    return vec4(
        source.high.w * inverse * (1.0 + 1.5 * along - 0.5 * trace),
        pull * (direction * (1.0 + 7.5 * along - 1.5 * trace) - 3.0 * skew));
}

// The error is the size of the first term left out, the octupole.
bool is_far_enough(Point source, float inverse, float scale) {
    float angle = source.middle.w * inverse;
    precise float inverse2 = inverse * inverse;
    precise float error = (source.high.w * inverse2) * (source.low.w * inverse2) * angle;
    return angle < largest_angle && error <= largest_error * scale;
}

void main() {
    int walker = int(gl_GlobalInvocationID.x);
    if (walker >= bodies) return;
    int body = walkers[walker].body;
    int node = walkers[walker].node;
    float scale = walkers[walker].scale;
    Point target = point_at(cells + body);
    precise vec4 sum = vec4(0.0);
    precise vec4 lost = vec4(0.0);  // Kahan's correction
    for (int step = 0; step < STEPS && node != DONE; step++) {
        Point source = point_at(node);
        Link link = links[node];
        vec3 offset = offset_to(source, target);
        float inverse = inverse_distance(offset);
        int next = link.next;
        vec4 term = vec4(0.0);
        if (source.high.w > 0.0 && node != cells + body) {
            bool holds_body = link.start <= body && body < link.stop;
            if (node >= cells) term = monopole(source.high.w, offset, inverse);
            else if (!holds_body && is_far_enough(source, inverse, scale)) term = multipole(node, source, offset, inverse);
            else next = link.inside;
        }
        precise vec4 addend = term - lost;
        precise vec4 total = sum + addend;
        lost = (total - sum) - addend;
        sum = total;
        node = next;
    }
    field[walker] += sum;
    walkers[walker].node = node;
    if (node != DONE) unfinished = 1;
}
