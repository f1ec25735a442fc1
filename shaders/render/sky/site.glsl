// The sun and the air, as a camera on the ground has them. Directions are east, north and up.
#include "common/camera.glsl"

uniform mat3 view_to_site;
uniform vec3 sun;          // towards it
uniform vec3 sun_color;
uniform float sun_radius;  // in radians
uniform float uncovered;   // the share of its disc that no body hides
uniform vec3 air;          // the optical depth to the zenith, in red, green and blue

vec3 ray_through(vec2 place) {
    return view_to_site * normalize(vec3((place - 0.5) * resolution, focal_length));
}

// The path through the air over that to the zenith (Rozenberg 1966). It is 40 at the horizon.
float air_mass(float sine) {
    return 1.0 / (max(sine, 0.0) + 0.025 * exp(-11.0 * max(sine, 0.0)));
}
