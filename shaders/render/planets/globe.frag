#version 330
// A flattened, turning planet, with the shadows on it and the air in front of it.
#include "render/planets/sight.glsl"
#include "render/planets/surface.glsl"
#include "render/planets/shadows.glsl"
#include "render/planets/daylight.glsl"
#include "render/planets/air.glsl"

uniform mat3 view_to_body;
uniform vec3 tint;
uniform float dust;
out vec4 fragment;

#ifdef HOT
#include "render/incandescence.glsl"
uniform vec4 spot, heat;
uniform vec3 mean_glow;
#endif

#if SMEARED
uniform sampler2D sums, means;  // along each parallel: the integral of the surface less its mean, and that mean
uniform float smear;            // in turns

vec4 smeared(vec3 point) {
    vec2 uv = place_on_map(point), dx = seamless(dFdx(uv)), dy = seamless(dFdy(uv)), reach = vec2(0.5 * smear, 0.0);
    vec4 change = textureGrad(sums, uv + reach, dx, dy) - textureGrad(sums, uv - reach, dx, dy);
    vec4 root = texture(means, vec2(0.5, uv.y)) + change / smear;
    return root * root;
}
#endif

// Sunlight off waves, and the sky's at a slant.
float glint(vec3 normal, vec3 ray) {
    float slope = 1.0 - dot(normal, normalize(sun - ray)), slant = 1.0 - sqrt(0.5 - 0.5 * dot(sun, ray));
    return (0.3 + 4.0 * slant * slant * slant) / ((1.0 + 90.0 * slope) * (1.0 + 90.0 * slope));
}

void main() {
    Sight sight = sight_of_fragment();
    float half_chord = sqrt(max(sight.inside, 0.0));
    float reach = clearance < 1.0 ? clearance / max(sight.ahead + half_chord, 1e-6) : sight.ahead - half_chord;
    vec3 on_sphere = normalize(sight.closest - sight.along * half_chord);
    vec3 point = squashed(on_sphere), normal = normalize(stretched(on_sphere)), slope = vec3(0.0);
    float pixels = sine * focal_length / max(towards.z, 0.2);
#if SMEARED
    vec4 albedo = smeared(view_to_body * on_sphere);
#else
    vec4 albedo = surface(view_to_body * on_sphere, pixels / max(1.0 - sine * sine, 0.01), slope);
#endif
#ifdef HOT
    vec4 glow = hot_ground(view_to_body * on_sphere, spot, heat, pixels);
    albedo = mix(albedo, vec4(0.09, 0.07, 0.06, 0.0), glow.w);
#endif

    vec3 sunshine = uneclipsed(point);
    float night = STARLIGHT;
#if RINGED
    sunshine *= mix(through_rings(point), 1.0, 0.02);  // the rings scatter a little into their own shadow
    float latitude = dot(normal, pole);
    night += 0.08 * max(latitude * dot(sun, pole), 0.0) * (1.0 - latitude * latitude);  // and their lit face shines
#endif
    if (sight.coverage <= 0.0) discard;

    float facing = max(-dot(normal, sight.ray), 0.0), height = dot(normal, sun);
    float above_eye = exp((1.0 - length(sight.eye)) / air_height) * chapman(max(sight.ahead, 0.0) / length(sight.eye));
    float to_eye = max(chapman(facing) - above_eye, 0.0), to_sun = chapman(height);

    // Relief cannot catch the light beyond the terminator, but air carries some there.
    vec3 ground = normalize(normal - slope * view_to_body);
    float direct = min(lit(ground, key, facing, dust), 6.0 * max(height + 0.02, 0.0));
    float dusk = min(air_depth.b, 0.2) * length(key) * 0.5 * smoothstep(-0.14, 0.1, height);
    float other = lit(ground, fill, facing, dust);
    vec3 daylight = sunshine * exp(-air_depth * OZONE * 0.8 * min(to_sun - 1.0, 18.0));
    vec3 light = albedo.rgb * (daylight * (direct + dusk) + other);
    light += daylight * albedo.a * length(key) * smoothstep(0.0, 0.15, height) * glint(normal, sight.ray);
    light *= exp(-0.5 * air_depth * max(to_eye - 1.0, 0.0));
    light += mix(1.0, 0.5, sqrt(facing)) * sunshine * length(key) * haze(to_eye, to_sun) * scattering(dot(sight.ray, sun));

    vec3 plain = tint;
#ifdef HOT
    plain *= 1.0 - 0.96 * glow.w;
    light *= 1.0 - 0.85 * glow.w;  // the air too, which would turn the glow pink
#endif
    light = as_dot(SUNSHINE * light + night * albedo.rgb, plain, sunshine.g * direct + other, pixels / pixel_scale);
#ifdef HOT
    light += mix(mean_glow, glow.rgb * mix(0.6, 1.0, facing), smoothstep(3.0, 9.0, pixels / pixel_scale));
#endif
    fragment = vec4(light, 1.0) * sight.coverage;
    gl_FragDepth = depth_at(sight, reach);
}
