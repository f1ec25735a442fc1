// The light of the accretion disk, as in systems/lensing/disk.py, but moving.
#include "lensing/geodesic.glsl"

struct DiskProfile {
    float inner_u, outer_u, log_inner, log_span, thin_share, late_cooling, gain;
};
uniform DiskProfile disk;
uniform sampler2D palette, streaks;
uniform float camera_azimuth;
// Shear would wind one pattern up for ever, so two take turns: each fades in, ages, and fades out.
uniform vec2 streak_ages, streak_weights, streak_offsets;

// The sum of the octaves that the pixel can resolve. `blur` is the change of ln r across it.
float turbulence_at(float u, float azimuth, float blur) {
    float kepler = u * sqrt(u), angular_speed = kepler / (1.0 + abs(observer.spin) * kepler);
    float with_hole = (azimuth + camera_azimuth) * (observer.spin >= 0.0 ? 1.0 : -1.0);
    vec2 across = (with_hole - angular_speed * streak_ages) * 0.15915494;
    vec2 down = streak_offsets - log(u) / STREAK_SPAN;
    vec4 noise = streak_weights.x * (textureLod(streaks, vec2(across.x, down.x), 0.0) - 0.5)
               + streak_weights.y * (textureLod(streaks, vec2(across.y, down.y), 0.0) - 0.5);
    vec4 resolved = 1.0 - smoothstep(0.15, 0.7, blur * STREAK_WAVES / STREAK_SPAN);
    return STREAK_RANGE * dot(STREAK_STRENGTHS * resolved, noise);
}

// Premultiplied colour and opacity at 1/r = u. Off the disk both are 0.
vec4 disk_light(Ray ray, float u, float turbulence) {
    float outward = clamp((-log(u) - disk.log_inner) / disk.log_span, 0.0, 1.0);
    float inside = smoothstep(0.0, disk.thin_share, outward), outside = 1.0 - smoothstep(0.6, 1.0, outward);
    float clumps = exp(turbulence * (0.35 + 0.5 * outward));
    float depth = 5.0 * inside * (0.08 + inside * inside) * outside * outside * clumps;
    float filled = 1.0 - 1.0 / (1.0 + depth + 0.5 * depth * depth);
    float opacity = filled * (2.0 - filled) * smoothstep(0.7, 1.5, outward / disk.thin_share);

    float cooled = outward * (1.0 - disk.late_cooling * (1.0 - outward));
    float log_kelvin = log(INNER_KELVIN) - log(INNER_KELVIN / OUTER_KELVIN) * cooled;
    log_kelvin += HEAT_CONTRAST * turbulence + log(max(redshift(ray, u), 1e-6));
    float place = (log_kelvin - log(COLDEST)) / log(HOTTEST / COLDEST);
    vec2 texel = vec2((place * (PALETTE_SIZE - 1) + 0.5) / PALETTE_SIZE, 0.5);
    return vec4(disk.gain * filled * exp(GLOW_CONTRAST * turbulence) * textureLod(palette, texel, 0.0).rgb, opacity);
}

// Multiplies light that has gone round the hole. At a ray's second crossing, that is on the camera's side.
vec4 ring_gain(int order, float cos_azimuth) {
    float round_hole = order == 0 ? 0.0 : order == 1 ? smoothstep(-0.9, 0.3, cos_azimuth * observer.sin_theta) : 1.0;
    return vec4(vec3(1.0 + (RING_GAIN - 1.0) * round_hole), 1.0);
}

vec4 over(vec4 front, vec4 back) {
    return front + (1.0 - front.a) * back;
}
