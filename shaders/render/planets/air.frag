#version 330
// The air beyond a globe's edge: a lit limb from outside, and the sky from inside.
#include "render/planets/sight.glsl"
#include "render/planets/shadows.glsl"
#include "render/planets/daylight.glsl"
#include "render/planets/air.glsl"

uniform float air_top;
out vec4 fragment;

void main() {
    Sight sight = sight_of_fragment();
    float away = length(sight.eye), at_eye = exp((1.0 - away) / air_height);
    float beyond_eye = at_eye * chapman(abs(sight.ahead) / away);
    vec3 lowest = sight.ahead > 0.0 ? sight.closest : sight.eye;
    float height = max(length(lowest) - 1.0, 0.0), density = exp(-height / air_height);
    float along = sight.ahead > 0.0 ? max(2.0 * density * chapman(0.0) - beyond_eye, 0.0) : beyond_eye;
    along *= 1.0 - smoothstep(0.6, 1.0, height / (air_top - 1.0));

    vec3 point = squashed(lowest), up = normalize(stretched(lowest));
    vec3 light = skylight(along, density * chapman(dot(up, sun))) * scattering(dot(sight.ray, sun));
    light *= SUNSHINE * length(key) * mix(uneclipsed(point), vec3(1.0), 0.01) * (1.0 + 2.2 * at_eye);
#if RINGED
    light *= through_rings(point);
#endif
    float cover = sight.coverage > 0.0 ? 0.0 : 1.0 - exp(-air_depth.r * along);
    fragment = vec4(light * (1.0 - sight.coverage), cover);
    float entry = sight.ahead - sqrt(max(air_top * air_top - 1.0 + sight.inside, 0.0));
    gl_FragDepth = depth_at(sight, entry) - 2e-7;
}
