#version 330
// A thin layer of particles that scatter light once (Chandrasekhar 1960), in the shadow of their planet.
#include "common/camera.glsl"
#include "render/planets/shadows.glsl"
#include "render/planets/daylight.glsl"

uniform vec3 ring_pole, ring_color;
uniform float least_slant;  // the sine of the lowest elevation: a layer with some thickness catches a level star
flat in vec3 towards;
flat in float sine, range;
in vec3 point;
out vec4 fragment;

#if PARTICLES
uniform sampler2D sheet;  // colour and optical depth, by the logarithm of the radius and by longitude
uniform mat3 view_to_ring;
uniform float sheet_reach;
#endif

// The colour of the particles, and the normal optical depth.
vec4 layer(float radius) {
#if PARTICLES
    vec2 flat_point = (view_to_ring * point).xy;
    return textureLod(sheet, vec2(log(radius) / log(sheet_reach), atan(flat_point.y, flat_point.x) / 6.2831853), 0.0);
#else
    vec2 ring = ring_at(radius, length(vec2(dFdx(radius), dFdy(radius))));
    return vec4(ring.y * mix(vec3(dot(ring_color, vec3(0.33))), ring_color, min(0.5 + 0.5 * ring.x, 1.0)), ring.x);
#endif
}

void main() {
    vec3 view = towards + sine * point, ray = normalize(view);
    float radius = length(point), pixel = length(view) / (sine * focal_length);
    vec4 ring = layer(radius);
    float seen = -dot(ray, ring_pole), shone = dot(sun, ring_pole);
    float mu = max(abs(seen), 0.004), mu0 = max(abs(shone), least_slant);
    float to_eye = exp(-ring.a / mu), to_sun = exp(-ring.a / mu0), cover = 1.0 - to_eye;

    // The unlit face is brightest where it is neither empty nor opaque. Light scattered twice keeps the rest from black.
    float gap = abs(mu0 - mu) < 1e-3 ? 1e-3 : mu0 - mu;
    float through = abs(mu0 - mu) < 1e-3 ? ring.a / mu * to_eye : mu0 * (to_sun - to_eye) / gap;
    float scattered = seen * shone > 0.0 ? mu0 / (mu + mu0) * (1.0 - to_eye * to_sun) : 0.8 * through + 0.025 * cover;
    float phase = 1.15 - 0.35 * dot(ray, sun);

    float penumbra = max(radius * sun_size.x, pixel);
    vec3 sunshine = uneclipsed(point) * length(key) * clamp(0.5 + 0.5 * clear_of_planet(point, sun) / penumbra, 0.0, 1.0);
    vec3 light = ring.rgb * (SUNSHINE * phase * scattered * sunshine + (STARLIGHT + 0.4 * length(fill)) * cover);

    // Far away, the depth buffer cannot tell the rings from their planet.
    bool may_be_behind = dot(view, ray) > dot(towards, ray);
    float shown = may_be_behind ? clamp(0.5 + clear_of_planet(point, -ray) / pixel, 0.0, 1.0) : 1.0;
#if !PARTICLES
    if (cover * shown < 0.002) discard;  // or it would hide lines
#endif
    fragment = vec4(light, cover) * shown;
    gl_FragDepth = depth_of(range * (view.z - (may_be_behind && shown < 1.0 ? radius * sine : 0.0))) - 2e-7;
}
