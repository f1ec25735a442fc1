#version 330
uniform sampler2D atlas;
in vec2 uv;
in vec4 tint;
out vec4 premultiplied;

void main() {
    vec4 color = tint * texture(atlas, uv);
    premultiplied = vec4(color.rgb * color.a, color.a);
}
