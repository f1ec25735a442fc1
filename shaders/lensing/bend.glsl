// Where a black hole makes a vertex appear: a thin point lens, solved for the vertex's own distance.
// Positions are relative to the camera. With lens_image at 0, the default, nothing moves or is hidden.

const int LENS_OFF = 0, LENS_FRONT = 1, LENS_PRIMARY = 2, LENS_SECONDARY = 3, LENS_TRACED = 4;

uniform int lens_image;     // which part of the scene this draw is for
uniform vec4 lens_hole;     // its position, and GM/c^2
uniform vec4 lens_traced;   // the position of the body that is ray traced instead, and a tolerance

// How far past the hole a point is, along its own line of sight.
float beyond_lens(vec3 position) {
    return length(position) - dot(lens_hole.xyz, normalize(position));
}

// Negative where a vertex has no part in this draw: a value for gl_ClipDistance.
float lens_clip(vec3 position) {
    if (lens_image == LENS_OFF) return 1.0;
    float beyond = beyond_lens(position) / lens_hole.w;
    return lens_image == LENS_FRONT ? -beyond : beyond;
}

// Whether the body at this position has a part in this draw.
bool lens_shows_body(vec3 position) {
    if (lens_image == LENS_OFF) return true;
    bool traced = distance(position, lens_traced.xyz) < lens_traced.w;
    return lens_image == LENS_TRACED ? traced : !traced && lens_clip(position) >= 0.0;
}

// How far past its closest approach a ray, taken as two straight lines, turns. A path's asymptotes meet at
// b tan(deflection / 2); a little less suits near sources, for which the bend is not yet complete.
float past_closest(float impact, float deflection) {
    return 0.8 * impact * tan(0.5 * min(deflection, 2.0));
}

// By how much a ray seen at `angle` from the hole turns too little to reach a source at (x, y).
// The hole is at (1, 0) and the ray is two straight lines, which meet just after the first passes it.
float turn_needed(float angle, vec2 source, float mass) {
    vec2 ray = vec2(cos(angle), sin(angle));
    float passing = max(ray.x, 0.0), impact = ray.y * inversesqrt(max(1.0 - 2.0 * mass, 0.1));
    // Einstein's 4M/b, for a camera at a finite distance. The 3.3 fits Schwarzschild's down to b = 7M.
    float deflection = 2.0 * mass * (1.0 + ray.x) / max(impact - 3.3 * mass * passing, 0.5 * mass);
    float corner = passing + past_closest(impact, deflection);
    return atan(source.x * ray.y - source.y * ray.x, dot(source, ray) - corner) - deflection;
}

float lens_shrink = 1.0;  // set by `lensed`: what to multiply a body's radius by, for its brightness to be right

vec3 lensed(vec3 position) {
    float range = length(position), hole_range = length(lens_hole.xyz);
    bool bent = (lens_image == LENS_PRIMARY || lens_image == LENS_SECONDARY) && beyond_lens(position) > 0.0;
    if (!bent) return position;

    // Cross products keep `aside` at right angles even where it is mere rounding, as at the hole itself.
    vec3 forward = lens_hole.xyz / hole_range, aside = cross(cross(forward, position) + 1e-9 * range, forward);
    aside = normalize(aside) * (lens_image == LENS_SECONDARY ? -1.0 : 1.0);
    vec2 source = vec2(dot(position, forward), dot(position, aside)) / hole_range;
    float mass = lens_hole.w / hole_range, unbent = atan(source.y, source.x), core = 3.3 * mass;

    // The lens equation for small angles is a quadratic, whose root brackets the true one.
    float strength = 4.0 * mass * min(beyond_lens(position) / range, 1.0);
    float estimate = 0.5 * (unbent + core + sqrt((unbent - core) * (unbent - core) + 4.0 * strength));
    float least = max(unbent, core);
    vec2 angles = vec2(least, min(least + 2.0 * (estimate - least), 3.14159)), turns = vec2(-1e-9, 1e-9);
    for (int halving = 0; halving < (bent ? 7 : 0); halving++) {
        float middle = 0.5 * (angles.x + angles.y), turn = turn_needed(middle, source, mass);
        angles = turn < 0.0 ? vec2(middle, angles.y) : vec2(angles.x, middle);
        turns = turn < 0.0 ? vec2(turn, turns.y) : vec2(turns.x, turn);
    }
    float angle = mix(angles.x, angles.y, turns.x / (turns.x - turns.y));

    float offset_squared = max(unbent * unbent / strength, 1e-6);  // in Einstein radii
    float faint = 0.5 * (offset_squared + 2.0) * inversesqrt(offset_squared * (offset_squared + 4.0)) - 0.5;
    lens_shrink = lens_image == LENS_SECONDARY ? sqrt(clamp(faint, 0.0, 1.0)) : 1.0;
    return range * (cos(angle) * forward + sin(angle) * aside);
}
