// How a surface answers to light. The length of a light's vector is its strength.

const float SUNSHINE = 1.35;  // what a white surface gives back under an overhead star
const float STARLIGHT = 0.0035;

// Dust throws light back the way it came, by the Lommel-Seeliger law, so a full Moon is bright to its edge.
float lit(vec3 normal, vec3 light, float facing, float dust) {
    float strength = length(light), cosine = max(dot(normal, light) / max(strength, 1e-6), 0.0);
    return strength * smoothstep(-0.04, 0.1, cosine) * cosine * mix(1.0, 1.7 / (cosine + facing + 0.1), dust);
}

uniform float night_side;

// A dot of a few pixels shows its plain colour, and `night_side` keeps it visible from behind.
vec3 as_dot(vec3 light, vec3 color, float daylight, float pixels) {
    return mix(color * ((1.95 - night_side) * daylight + night_side), light, smoothstep(3.0, 14.0, pixels));
}
