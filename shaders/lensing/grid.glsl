// The picture is cut into square cells, and a ray is traced through each corner.
#include "common/camera.glsl"

uniform int cell_size;   // in pixels
uniform mat3 view_to_look;  // to the axes of a camera that faces the hole, with the spin axis up

vec3 view_direction(vec2 pixel) {
    return normalize(vec3(pixel - 0.5 * resolution, focal_length));
}

vec3 look_direction(vec2 pixel) {
    return view_to_look * view_direction(pixel);
}

vec4 between_corners(sampler2D corners, vec2 pixel) {
    return textureLod(corners, (pixel / float(cell_size) + 0.5) / vec2(textureSize(corners, 0)), 0.0);
}

vec4 of_cell(sampler2D cells, vec2 pixel) {
    return texelFetch(cells, ivec2(pixel / float(cell_size)), 0);
}

// A cell holds how many images of the disk, 0 to 2, can be interpolated in it, and three flags.
int smooth_images(vec4 cell) { return int(2.0 * cell.r + 0.5); }
bool needs_more_rays(vec4 cell) { return cell.g > 0.5; }
bool shows_hole(vec4 cell) { return cell.b > 0.5; }
bool is_shadow(vec4 cell) { return cell.a > 0.5; }
