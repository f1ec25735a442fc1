#version 330
// The disk and the shadow, over whatever is behind them.
#include "lensing/grid.glsl"
#include "lensing/disk.glsl"

uniform sampler2D cells, corner_radii, corner_azimuths, fine_sum;
uniform float fine_rays, brightness;
out vec4 light;

vec4 image_of_disk(Ray ray, float u, vec2 azimuth) {
    u = clamp(u, 0.5 * disk.outer_u, 1.0);
    float blur = length(vec2(dFdx(u), dFdy(u))) / u;
    return disk_light(ray, u, turbulence_at(u, atan(azimuth.y, azimuth.x), blur));
}

void main() {
    vec2 pixel = gl_FragCoord.xy;
    vec4 cell = of_cell(cells, pixel);
    vec4 u = between_corners(corner_radii, pixel), azimuths = between_corners(corner_azimuths, pixel);
    Ray ray = launch(look_direction(pixel));
    vec4 direct = image_of_disk(ray, u.x, azimuths.xy) * float(smooth_images(cell) > 0);
    vec4 underside = image_of_disk(ray, u.y, azimuths.zw) * ring_gain(1, azimuths.z) * float(smooth_images(cell) > 1);
    vec4 fine = texelFetch(fine_sum, ivec2(pixel), 0) / fine_rays;
    light = over(over(direct, underside), needs_more_rays(cell) ? fine : vec4(0.0, 0.0, 0.0, is_shadow(cell)));
    light.rgb *= brightness;
}
