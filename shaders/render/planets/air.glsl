// Single scattering in an exponential atmosphere, in closed form. A column of 1 is the air above the ground.

uniform vec3 air_depth;    // the optical depth of that column
uniform vec3 air_color;    // the share of the light taken out that is scattered
uniform float air_height;  // the scale height, in radii

const vec3 OZONE = vec3(1.0, 1.4, 1.0);  // it takes the green out of a low sun's light

// The column towards a direction with this cosine from the zenith, over the one straight up: Chapman's function.
float chapman(float cosine) {
    float level = sqrt(1.5708 / air_height), rising = level / ((level - 1.0) * abs(cosine) + 1.0);
    return cosine > 0.0 ? rising : 2.0 * level * exp(min(0.5 * cosine * cosine / air_height, 30.0)) - rising;
}

// Rayleigh's phase function over 4, with a forward lobe for haze, and half as much again for light scattered twice.
vec3 scattering(float cosine) {
    float lobe = max(cosine, 0.0);
    lobe *= lobe * lobe;
    return air_color * (0.28 * (1.0 + cosine * cosine) + 0.35 * lobe * lobe * lobe);
}

// The light that air adds in front of the ground, given the columns from there to the eye and to the star.
vec3 haze(float to_eye, float to_sun) {
    vec3 taken = 1.0 - exp(-air_depth * (to_eye + min(to_sun, 4.0)));  // a low star lights only the thin, blue air
    return to_eye / (to_eye + to_sun) * taken;
}

// The light of the sky, given the column along the line of sight and the one from its lowest point to the star.
// Not all that is scattered on the way is lost to it, hence the 0.6.
vec3 skylight(float along, float to_sun) {
    vec3 gap = max(air_depth * abs(along - to_sun), 1e-3);
    return air_depth * along * exp(-0.6 * air_depth * OZONE * min(along, to_sun)) * (1.0 - exp(-gap)) / gap;
}
