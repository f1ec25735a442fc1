// Where this fragment's ray passes the sphere of sphere.vert.
#include "common/camera.glsl"

flat in vec3 towards, tint, key, fill;
flat in float sine, range, extent;
flat in vec4 trait;

struct Hit {
    vec3 ray;
    vec3 miss;       // from the centre to the ray's closest point, in radii
    float impact;    // the length of that: under 1 on the disc
    float facing;    // the cosine between the normal and the line of sight
    vec3 normal;
    float coverage;  // the share of the pixel that the disc covers
    float depth;
};

float radius_in_pixels() {
    return sine * focal_length / max(towards.z, 0.2);
}

// Perspective stretches a sphere near the picture's edge. A dot and its glow should stay round.
vec3 ray_of_fragment() {
    vec3 exact = normalize(vec3(gl_FragCoord.xy - 0.5 * resolution, focal_length));
    if (towards.z < 0.2) return exact;
    vec2 offset = (gl_FragCoord.xy - to_pixels(towards)) * towards.z / focal_length;
    vec3 turned = vec3(offset, 0.0) - dot(offset, towards.xy) * (towards + vec3(0.0, 0.0, 1.0)) / (1.0 + towards.z);
    return normalize(mix(towards + turned, exact, smoothstep(10.0, 30.0, radius_in_pixels() / pixel_scale)));
}

Hit hit_sphere() {
    Hit hit;
    hit.ray = ray_of_fragment();
    float along = max(dot(hit.ray, towards), 0.0);
    hit.miss = (hit.ray * along - towards) / sine;
    hit.impact = length(hit.miss);
    hit.facing = sqrt(max(1.0 - hit.impact * hit.impact, 0.0));
    hit.normal = normalize(hit.miss - hit.ray * hit.facing);
    float pixel = length(vec2(dFdx(hit.impact), dFdy(hit.impact)));
    hit.coverage = clamp(0.5 + (1.0 - hit.impact) / max(pixel, 1e-7), 0.0, 1.0);
    hit.depth = depth_of(max(range * (along - sine * hit.facing) * hit.ray.z, 1e-9));
    return hit;
}

// From the world's axes to those of a body that has turned by this angle.
mat3 turn_about_z(float angle) {
    return mat3(cos(angle), -sin(angle), 0.0, sin(angle), cos(angle), 0.0, 0.0, 0.0, 1.0);
}
