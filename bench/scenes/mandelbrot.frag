#version 450
// One short dependent loop, whose length differs from pixel to pixel.
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
void main() {
    vec2 c = (uv - 0.5) * vec2(3.2, 1.8) - vec2(0.6, 0.0), z = vec2(0);
    int i = 0;
    for (; i < 128; i++) {
        z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + c;
        if (dot(z, z) > 64.0) break;
    }
    float steps = float(i) - log2(log2(max(dot(z, z), 2.0)));
    color = vec4(i == 128 ? vec3(0) : (0.5 + 0.5 * cos(3.0 + steps * 0.15 + vec3(0, 0.6, 1))) * exp(-0.03 * steps), 1.0);
}
