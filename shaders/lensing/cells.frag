#version 330
// Decides from its corners how each cell is to be drawn. grid.glsl reads the result.
#include "lensing/disk.glsl"

uniform sampler2D corner_sky, corner_radii;
out vec4 cell;

void main() {
    vec4 least = vec4(1.0), most = vec4(0.0);
    float escaped = 0.0;
    for (int index = 0; index < 4; index++) {
        ivec2 corner = ivec2(gl_FragCoord.xy) + ivec2(index & 1, index >> 1);
        vec4 u = texelFetch(corner_radii, corner, 0);
        least = min(least, u);
        most = max(most, u);
        escaped += step(0.0, texelFetch(corner_sky, corner, 0).w);
    }
    vec4 on_disk = step(disk.outer_u, most) * step(least, vec4(disk.inner_u));
    vec2 steep = on_disk.xy * step(ROUGH_SHARE * disk.log_span * (most.xy + least.xy), 2.0 * (most.xy - least.xy));
    bool rough = steep.x + steep.y + on_disk.z + on_disk.w > 0.0 || (escaped > 0.0 && escaped < 4.0);
    float smooth_images = steep.x > 0.0 ? 0.0 : steep.y > 0.0 ? 1.0 : 2.0;
    cell = vec4(0.5 * smooth_images, rough, escaped < 4.0 || on_disk != vec4(0.0), escaped == 0.0);
}
