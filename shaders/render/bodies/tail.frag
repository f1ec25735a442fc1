#version 330

flat in vec3 shine;
in vec2 deviations;
out vec4 fragment;

void main() {
    // Close to a Gaussian, and nothing at the quad's edge.
    float left = max(1.0 - dot(deviations, deviations) / 7.29, 0.0);
    fragment = vec4(shine * left * left * left * left, 0.0);
}
