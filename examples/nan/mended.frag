#version 450
// ball.frag, with the root kept inside its domain.
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    vec2 p = 2 * uv - 1;
    float height = sqrt(max(1 - dot(p, p), 0));
    float inside = step(dot(p, p), 1);
    color = vec4(vec3(height * inside), 1);
}
