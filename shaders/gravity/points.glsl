// Point masses. A position is the sum of three float32 parts, which hold a float64 exactly, so the gap
// between two bodies is right to float32's precision however far they are from the origin.

layout(local_size_x = WORK_GROUP) in;

layout(std430, binding = 0) readonly buffer High { vec4 high[]; };  // w: mass
layout(std430, binding = 1) readonly buffer Middle { vec4 middle[]; };
layout(std430, binding = 2) readonly buffer Low { vec4 low[]; };
layout(std430, binding = 3) buffer Field { vec4 field[]; };  // psi = -potential, then the acceleration

uniform int bodies;
uniform float softening2;

struct Point {
    vec4 high, middle, low;
};

Point point_at(int index) {
    return Point(high[index], middle[index], low[index]);
}

vec3 offset_to(Point source, Point target) {
    precise vec3 offset = (source.high.xyz - target.high.xyz) + (source.middle.xyz - target.middle.xyz);
    offset += source.low.xyz - target.low.xyz;
    return offset;
}

float inverse_distance(vec3 offset) {
    return inversesqrt(dot(offset, offset) + softening2);
}

// `precise` keeps the order of the products, in which no cube of a distance overflows.
vec4 monopole(float mass, vec3 offset, float inverse) {
    precise float psi = mass * inverse;
    precise vec3 acceleration = (psi * inverse) * (offset * inverse);
    return vec4(psi, acceleration);
}
