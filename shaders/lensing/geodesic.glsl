// Light rays of the Kerr metric, followed backwards from the camera. G = c = M = 1, and |spin| <= 0.998.
// systems/lensing/geodesic.py gives the equations, and the constants that are not declared here.

struct Viewpoint {
    float spin, start_u, sin_theta, cos_theta, lapse, drag;
    float right_scale, up_scale, forward_scale, horizon_u, photon_orbit_u;
};
uniform Viewpoint observer;

// One end of a step. In each vector, xyz is the unit vector n, and w is u = 1/r.
struct State {
    vec4 place, velocity, acceleration;  // in Mino time
    float psi;                           // how far the hole has turned n about z
};

struct Ray {
    State before, now;  // the ends of the last step
    float taken, time;  // its length, and that of all steps
    float energy, momentum, l_squared;
    int fate, steps, crossed;
};

// `look` is a unit vector: right, up and forward for a camera that faces the hole.
Ray launch(vec3 look) {
    float sine = observer.sin_theta, cosine = observer.cos_theta;
    float eastward = observer.right_scale * look.x, northward = observer.up_scale * look.y;
    float momentum = -eastward * sine, energy = observer.lapse + observer.drag * momentum;
    float tilt = observer.spin * energy * cosine;
    State start = State(
        vec4(sine, 0.0, cosine, observer.start_u),
        vec4(-northward * cosine, eastward, northward * sine, observer.forward_scale * look.z),
        vec4(0.0), 0.0);
    float l_squared = eastward * eastward + northward * northward - tilt * tilt;
    return Ray(start, start, 0.0, 0.0, energy, momentum, l_squared, UNFINISHED, 0, 0);
}

vec4 acceleration(Ray ray, vec4 place) {
    float a = observer.spin, u = place.w, swirl = a * a * ray.energy * ray.energy;
    float cubic = 2.0 * a * a * (ray.l_squared - ray.momentum * ray.momentum);
    float quadratic = 3.0 * (ray.l_squared + swirl - 2.0 * a * ray.energy * ray.momentum);
    float stiffness = ray.l_squared + 2.0 * swirl * place.z * place.z;
    float radial = u * (swirl - ray.l_squared + u * (quadratic - cubic * u));
    return vec4(-stiffness * place.xy, (swirl - stiffness) * place.z, radial);
}

// The rate of psi, at four values of u.
vec4 drag(Ray ray, vec4 u) {
    float a = observer.spin;
    return a * u * (a * ray.momentum * u - 2.0 * ray.energy) / max(1.0 + u * (a * a * u - 2.0), 1e-6);
}

// One step of Albrecht's sixth-order Runge-Kutta-Nystrom method.
void advance(inout Ray ray) {
    vec4 start = ray.now.place, velocity = ray.now.velocity;
    float longest = inversesqrt(abs(ray.l_squared) + 12.0 * ray.energy * ray.energy + 0.01);
    float h = STEP * min(longest, (observer.horizon_u - start.w) / (abs(velocity.w) + 1e-6));
    vec4 drift = h * velocity, k1 = acceleration(ray, start);
    vec4 p2 = start + 0.25 * drift + h * h / 32.0 * k1, k2 = acceleration(ray, p2);
    vec4 p3 = start + 0.5 * drift + h * h / 24.0 * (4.0 * k2 - k1), k3 = acceleration(ray, p3);
    vec4 p4 = start + 0.75 * drift + h * h / 32.0 * (3.0 * k1 + 4.0 * k2 + 2.0 * k3), k4 = acceleration(ray, p4);
    vec4 p5 = start + drift + h * h / 14.0 * (6.0 * k2 - k3 + 2.0 * k4), k5 = acceleration(ray, p5);
    float drags = 7.0 * drag(ray, start).w + dot(vec4(32.0, 12.0, 32.0, 7.0), drag(ray, vec4(p2.w, p3.w, p4.w, p5.w)));
    ray.taken = h;
    ray.time += h;
    ray.before = State(start, velocity, k1, ray.now.psi);
    ray.now = State(
        start + drift + h * h / 90.0 * (7.0 * k1 + 24.0 * k2 + 6.0 * k3 + 8.0 * k4),
        velocity + h / 90.0 * (7.0 * (k1 + k5) + 32.0 * (k2 + k4) + 12.0 * k3),
        k5,
        ray.now.psi + h / 90.0 * drags);
    ray.steps++;
    bool captured = ray.now.place.w > observer.photon_orbit_u && ray.now.velocity.w > 0.0;
    ray.fate = ray.now.place.w <= 0.0 ? ESCAPED : captured || ray.steps >= MAX_STEPS ? CAPTURED : UNFINISHED;
}

// The true direction and 1/r where, in the last step, the coordinate that `axis` picks passed through zero.
vec4 point_where_zero(Ray ray, vec4 axis) {
    // Hermite's quintic: first + t * slope + t^2 * higher * (1, t, t^2, t^3).
    float h = ray.taken;
    vec4 first = ray.before.place, slope = h * ray.before.velocity, curve = h * h * ray.before.acceleration;
    vec4 value_gap = ray.now.place - first - slope - 0.5 * curve;
    vec4 slope_gap = h * ray.now.velocity - slope - curve, curve_gap = h * h * ray.now.acceleration - curve;
    vec4 third = 10.0 * value_gap - 4.0 * slope_gap + 0.5 * curve_gap;
    vec4 fourth = 7.0 * slope_gap - 15.0 * value_gap - curve_gap;
    mat4 higher = mat4(0.5 * curve, third, fourth, value_gap - third - fourth);

    float value = dot(axis, first), rate = dot(axis, slope), fall = value - dot(axis, ray.now.place);
    float per_fall = 1.0 / (fall != 0.0 ? fall : 1.0), t = value * per_fall;
    vec4 c = axis * higher;
    for (int pass = 0; pass < 3; pass++) {
        t = clamp(t + (value + t * (rate + t * (c.x + t * (c.y + t * (c.z + t * c.w))))) * per_fall, 0.0, 1.0);
    }
    vec4 point = first + t * (slope + t * (higher * vec4(1.0, t, t * t, t * t * t)));

    // Psi has a pole at the horizon, which the rest of the step may come close to: integrate, not interpolate.
    vec4 s = t * GAUSS_NODES;
    vec4 u = first.w + s * (slope.w + s * (higher[0].w + s * (higher[1].w + s * (higher[2].w + s * higher[3].w))));
    float psi = ray.before.psi + t * h * dot(GAUSS_WEIGHTS, drag(ray, u));
    return vec4(mat2(cos(psi), sin(psi), -sin(psi), cos(psi)) * point.xy, point.zw);
}

// Follow a ray to its next passage through the plane z = 0 with 1/r in a range. False if it ends first.
bool next_crossing(inout Ray ray, float from_u, float to_u, out vec4 point) {
    bool found = false;
    point = vec4(0.0);
    // Two loops, because a software renderer runs both sides of every branch in the inner one.
    while (ray.fate == UNFINISHED && !found) {
        bool crossing;
        do {
            advance(ray);
            crossing = (ray.before.place.z < 0.0) != (ray.now.place.z < 0.0);
        } while (ray.fate == UNFINISHED && !crossing);
        point = point_where_zero(ray, vec4(0.0, 0.0, 1.0, 0.0));
        crossing = crossing && point.w > 0.0;  // the last step runs on past infinity
        ray.crossed += int(crossing);
        found = crossing && point.w >= from_u && point.w <= to_u;
    }
    return found;
}

// For a ray that has escaped: the direction of the star that it shows.
vec3 sky_direction(Ray ray) {
    return normalize(point_where_zero(ray, vec4(0.0, 0.0, 0.0, 1.0)).xyz);
}

// For a ray that has escaped: roughly the angle through which it was bent. It can exceed a full turn.
float deflection(Ray ray, vec3 look) {
    float turning = length(ray.now.velocity.xyz);
    float swept = turning * ray.time - atan(turning * ray.now.place.w / ray.now.velocity.w);  // less the overshoot
    return max(swept - acos(clamp(-look.z, -1.0, 1.0)), 0.0);
}

// Frequency at the camera over frequency in gas on a circular orbit that turns with the hole.
float redshift(Ray ray, float u) {
    float a = abs(observer.spin), kepler = u * sqrt(u);
    float with_hole = observer.spin >= 0.0 ? ray.momentum : -ray.momentum;
    float time_dilation = sqrt(max(1.0 - 3.0 * u + 2.0 * a * kepler, 0.0));
    return time_dilation / (ray.energy + (a * ray.energy - with_hole) * kepler);
}
