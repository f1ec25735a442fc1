// A hole with no disk would be black on black, so the rays that it bends most glow, like the ring of its sprite.

uniform float rim;  // 1 without a disk, and otherwise 0

vec3 rim_light(float deflection) {
    float half_turns = min(deflection / 3.14159265, 1.5);
    vec3 colour = mix(vec3(1.0, 0.42, 0.11), vec3(1.0, 0.86, 0.68), smoothstep(0.4, 1.1, half_turns));
    return rim * half_turns * half_turns * half_turns * colour;
}
