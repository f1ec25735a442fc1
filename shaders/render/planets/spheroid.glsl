// A flattened body. Points are measured from its centre, along the view's axes, in equatorial radii.

uniform vec3 pole;
uniform float stretch;  // equatorial over polar radius, less 1

// Into the space where the body is the unit sphere, and back.
vec3 stretched(vec3 v) {
    return v + stretch * dot(v, pole) * pole;
}

vec3 squashed(vec3 v) {
    return v - stretch / (1.0 + stretch) * dot(v, pole) * pole;
}

// How far the body is from blocking the line from a point in a direction: 0 at its edge, and negative behind it.
float clear_of_planet(vec3 point, vec3 direction) {
    vec3 start = stretched(point), along = normalize(stretched(direction));
    return length(start - along * min(dot(start, along), 0.0)) - 1.0;
}
