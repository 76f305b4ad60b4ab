#version 450
// Shades a ball. Outside it, the root of a negative number is a NaN, and multiplying by zero does not remove that.
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    vec2 p = 2 * uv - 1;
    float height = sqrt(1 - dot(p, p));
    float inside = step(dot(p, p), 1);
    color = vec4(vec3(height * inside), 1);
}
