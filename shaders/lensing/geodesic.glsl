// Light rays of the Kerr metric, followed backwards from the camera. G = c = M = 1, and |spin| <= 0.998.
// systems/lensing/geodesic.py gives the equations, and the constants that are not declared here.

struct Viewpoint {
    float spin, start_u, sin_theta, cos_theta, lapse, drag;
    float right_scale, up_scale, forward_scale, horizon_u, photon_orbit_u;
};
uniform Viewpoint observer;

struct State {
    vec4 place;     // the unit vector n, and u = 1/r
    vec4 velocity;  // in Mino time
    float psi;      // how far frame dragging has turned n about z
};

struct Ray {
    State before, now;  // the ends of the last step
    float taken;        // its length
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
        0.0);
    float l_squared = eastward * eastward + northward * northward - tilt * tilt;
    return Ray(start, start, 0.0, energy, momentum, l_squared, UNFINISHED, 0, 0);
}

vec4 acceleration(Ray ray, vec4 place) {
    float a = observer.spin, u = place.w, swirl = a * a * ray.energy * ray.energy;
    float cubic = 2.0 * a * a * (ray.l_squared - ray.momentum * ray.momentum);
    float quadratic = 3.0 * (ray.l_squared + swirl - 2.0 * a * ray.energy * ray.momentum);
    float stiffness = ray.l_squared + 2.0 * swirl * place.z * place.z;
    float radial = u * (swirl - ray.l_squared + u * (quadratic - cubic * u));
    return vec4(-stiffness * place.xy, (swirl - stiffness) * place.z, radial);
}

float drag(Ray ray, float u) {
    float a = observer.spin;
    return a * u * (a * ray.momentum * u - 2.0 * ray.energy) / max(1.0 + u * (a * a * u - 2.0), 1e-6);
}

// One Runge-Kutta-Nystrom step.
void advance(inout Ray ray) {
    vec4 start = ray.now.place, velocity = ray.now.velocity;
    float longest = STEP * inversesqrt(abs(ray.l_squared) + 4.0 * ray.energy * ray.energy + 0.01);
    float h = min(longest, 2.0 * STEP * (observer.horizon_u - start.w) / (abs(velocity.w) + 1e-6));
    vec4 k1 = acceleration(ray, start), middle = start + 0.5 * h * (velocity + 0.25 * h * k1);
    vec4 k2 = acceleration(ray, middle), trial = start + h * (velocity + 0.5 * h * k2);
    vec4 k3 = acceleration(ray, trial);
    float sixth = h * (1.0 / 6.0);
    ray.before = ray.now;
    ray.taken = h;
    ray.now.place += h * (velocity + sixth * (k1 + 2.0 * k2));
    ray.now.velocity += sixth * (k1 + 4.0 * k2 + k3);
    ray.now.psi += sixth * (drag(ray, start.w) + 4.0 * drag(ray, middle.w) + drag(ray, trial.w));
    ray.steps++;
    bool captured = ray.now.place.w > observer.photon_orbit_u && ray.now.velocity.w > 0.0;
    ray.fate = ray.now.place.w <= 0.0 ? ESCAPED : captured || ray.steps >= MAX_STEPS ? CAPTURED : UNFINISHED;
}

// The weights of a cubic's first value, first slope, last value and last slope.
vec4 hermite(float t) {
    float s = 1.0 - t;
    return vec4(s * s * (1.0 + 2.0 * t), s * s * t, t * t * (1.0 + 2.0 * s), -t * t * s);
}

// The true direction and 1/r where, in the last step, the coordinate that `axis` picks passed through zero.
vec4 point_where_zero(Ray ray, vec4 axis) {
    mat4 ends = mat4(
        ray.before.place, ray.taken * ray.before.velocity, ray.now.place, ray.taken * ray.now.velocity);
    vec4 values = axis * ends;
    float slope = 1.0 / (values.x != values.z ? values.x - values.z : 1.0), t = values.x * slope;
    t += dot(values, hermite(t)) * slope;
    t += dot(values, hermite(t)) * slope;
    vec4 weights = hermite(t), point = ends * weights;
    vec2 rates = ray.taken * vec2(drag(ray, ray.before.place.w), drag(ray, ray.now.place.w));
    float psi = dot(weights, vec4(ray.before.psi, rates.x, ray.now.psi, rates.y));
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

// Frequency at the camera over frequency in gas on a circular orbit that turns with the hole.
float redshift(Ray ray, float u) {
    float a = abs(observer.spin), kepler = u * sqrt(u);
    float with_hole = observer.spin >= 0.0 ? ray.momentum : -ray.momentum;
    float time_dilation = sqrt(max(1.0 - 3.0 * u + 2.0 * a * kepler, 0.0));
    return time_dilation / (ray.energy + (a * ray.energy - with_hole) * kepler);
}
