// Where this fragment's ray passes the body of globe.vert, in the space where that is the unit sphere.
#include "common/camera.glsl"
#include "render/planets/spheroid.glsl"

uniform float clearance;  // the square of the eye's distance, less 1, which float32 would lose near the ground
flat in vec3 towards;
flat in float sine, range;

struct Sight {
    vec3 ray;        // in view space
    vec3 eye, along;
    vec3 closest;    // the point of the line that is closest to the centre
    float ahead;     // how far along that is
    float inside;    // 1 less the square of its distance from the centre: positive on the disc
    float coverage;  // the share of the pixel that the disc covers
    float forward;   // view-space z for each unit along the line
};

Sight sight_of_fragment() {
    Sight sight;
    sight.ray = normalize(vec3(gl_FragCoord.xy - 0.5 * resolution, focal_length));
    vec3 ray = stretched(sight.ray), miss = stretched(sight.ray * dot(sight.ray, towards) - towards) / sine;
    float shrink = inversesqrt(dot(ray, ray));
    sight.eye = stretched(-towards / sine);
    sight.along = ray * shrink;
    sight.closest = miss - sight.along * dot(miss, sight.along);
    sight.ahead = -dot(sight.eye, sight.along);
    sight.forward = range * sine * shrink * sight.ray.z;

    bool near = clearance < 1.0;
    sight.inside = near ? sight.ahead * sight.ahead - clearance : 1.0 - dot(sight.closest, sight.closest);
    float edge = near ? sight.ahead - sqrt(clearance) : sight.inside;
    sight.coverage = clamp(0.5 + edge / max(length(vec2(dFdx(edge), dFdy(edge))), 1e-12), 0.0, 1.0);
    if (sight.ahead <= 0.0) sight.coverage = 0.0;
    return sight;
}

float depth_at(Sight sight, float along) {
    return depth_of(max(along * sight.forward, 1e-12));
}
