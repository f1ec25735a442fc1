#version 330
// Writes each cell's kind as a depth, so that later passes never start on pixels that do not need them.
#include "lensing/grid.glsl"

uniform sampler2D cells;
out vec4 nothing;

void main() {
    vec4 cell = of_cell(cells, gl_FragCoord.xy);
    gl_FragDepth = needs_more_rays(cell) ? 0.9 : shows_hole(cell) ? 0.5 : 0.1;
    nothing = vec4(0.0);
}
