// The light of a body's stars, and what takes it away. Points are as in spheroid.glsl.
#include "render/planets/spheroid.glsl"

const int MOST_CASTERS = 4;
const vec3 REFRACTED = vec3(0.17, 0.036, 0.01);  // far brighter than the truth, as a long exposure shows it

uniform vec3 key, fill;  // towards the two brightest stars, with their strengths as lengths
uniform vec3 sun;        // the unit vector towards the first
uniform vec2 sun_size;   // its angular radius, and 1 over its distance
uniform int caster_count;
uniform vec4 casters[MOST_CASTERS];  // centres and radii, in the body's true radii
uniform vec4 refractions;            // 1 for each whose air bends light into its shadow

// The share of a disc of radius 1 that another covers.
float overlap(float radius, float apart) {
    if (apart >= 1.0 + radius) return 0.0;
    if (apart <= abs(1.0 - radius)) return min(radius * radius, 1.0);
    // The common chord is `near` from the first centre. A much larger disc adds no segment that float32 could hold.
    float near = clamp(((apart - radius) * (apart + radius) + 1.0) / (2.0 * apart), -1.0, 1.0);
    float half_chord = sqrt(1.0 - near * near), far = apart - near;
    float other = radius > 8.0 ? 2.0 * half_chord * half_chord * half_chord / (3.0 * radius)
                               : radius * radius * atan(half_chord, far) - far * half_chord;
    return clamp((atan(half_chord, near) - near * half_chord + other) / 3.14159265, 0.0, 1.0);
}

// The share of the first star's light that other bodies let through.
vec3 uneclipsed(vec3 point) {
    vec3 light = vec3(1.0);
#if ECLIPSED
    vec3 to_sun = normalize(sun - point * sun_size.y);
    for (int index = 0; index < caster_count; index++) {
        vec3 offset = casters[index].xyz - point;
        float size = atan(casters[index].w, sqrt(max(dot(offset, offset) - casters[index].w * casters[index].w, 0.0)));
        float apart = atan(length(cross(offset, to_sun)), dot(offset, to_sun));
        float covered = overlap(size / sun_size.x, apart / sun_size.x), outward = min(apart / size, 1.0);
        light *= 1.0 - covered + covered * refractions[index] * REFRACTED * (0.35 + 1.3 * outward * outward);
    }
#endif
    return light;
}

uniform sampler2D ring_profile;  // the opacity seen face on, and the brightness of the particles
uniform vec2 ring_span;          // the radii of its two ends

// `blur` is the width, in radii, over which to take the mean. The result's x is the normal optical depth.
vec2 ring_at(float radius, float blur) {
    float width = ring_span.y - ring_span.x, place = (radius - ring_span.x) / width;
    float texels = 0.5 * blur / width * float(textureSize(ring_profile, 0).x);  // filtering doubles it
    vec2 texel = textureLod(ring_profile, vec2(place, 0.5), log2(texels)).rg;
    return vec2(place > 0.0 && place < 1.0 ? -log(max(1.0 - texel.x, 1e-4)) : 0.0, texel.y);
}

// The share that the rings let through.
float through_rings(vec3 point) {
    float slant = dot(sun, pole), steep = max(abs(slant), 1e-4);
    float along = -dot(point, pole) * (slant < 0.0 ? -1.0 : 1.0) / steep, radius = length(point + along * sun);
    float depth = ring_at(radius, max(fwidth(radius), along * sun_size.x / steep)).x;
    return along > 0.0 ? exp(-depth / steep) : 1.0;
}
