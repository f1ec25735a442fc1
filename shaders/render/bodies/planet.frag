#version 330
// The plain sphere of a planet that is too small, or one of too many, to be a globe. trait: style, seed.
#include "render/bodies/sphere.glsl"
#include "render/planets/terrain.glsl"
#include "render/planets/daylight.glsl"

#ifdef HOT
#include "render/incandescence.glsl"
flat in vec4 spot, heat;  // the spot is along the world's axes
flat in vec3 mean_glow;
#endif

uniform mat3 view_to_world;
out vec4 fragment;

void main() {
    Hit hit = hit_sphere();
    if (hit.coverage <= 0.0) discard;
    float pixels = radius_in_pixels(), dust = int(trait.x) == ROCK ? 0.6 : 0.0;
    vec3 slope = vec3(0.0), albedo = 0.6 * tint;
#if TEXTURED
    albedo = terrain(view_to_world * hit.normal, int(trait.x), tint, trait.y, pixels, slope).rgb;
#endif
    vec3 ground = normalize(hit.normal - slope * view_to_world);
    float daylight = lit(ground, key, hit.facing, dust) + lit(ground, fill, hit.facing, dust);
    vec3 light = as_dot(albedo * (SUNSHINE * daylight + STARLIGHT), tint, daylight, pixels / pixel_scale);
#ifdef HOT
    vec4 glow = vec4(mean_glow, min(4.0 * mean_glow.r, 1.0));
    if (pixels / pixel_scale > 3.0) {
        vec4 resolved = hot_ground(view_to_world * hit.normal, spot, heat, pixels);
        glow = mix(glow, resolved, smoothstep(3.0, 9.0, pixels / pixel_scale));
    }
    light = light * (1.0 - 0.96 * glow.w) + glow.rgb;
#endif
    fragment = vec4(light, 1.0) * hit.coverage;
    gl_FragDepth = hit.depth;
}
