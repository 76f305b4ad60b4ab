#version 450
// Clouds: gradient noise in five octaves, warped by itself, over cellular noise.
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

vec2 hash(vec2 cell) {
    uvec2 v = uvec2(ivec2(cell)) * 1664525u + 1013904223u;
    v.x += v.y * 1664525u;
    v.y += v.x * 1664525u;
    v ^= v >> 16;
    v.x += v.y * 1664525u;
    v.y += v.x * 1664525u;
    return vec2(v >> 8) / 8388608.0 - 1.0;
}
float noise(vec2 p) {
    vec2 i = floor(p), f = fract(p), u = f * f * (3.0 - 2.0 * f);
    return mix(mix(dot(hash(i), f), dot(hash(i + vec2(1, 0)), f - vec2(1, 0)), u.x),
               mix(dot(hash(i + vec2(0, 1)), f - vec2(0, 1)), dot(hash(i + 1.0), f - 1.0), u.x), u.y);
}
float fbm(vec2 p) {
    float sum = 0.0, amplitude = 0.5;
    for (int i = 0; i < 5; i++) {
        sum += amplitude * noise(p);
        p = mat2(1.6, 1.2, -1.2, 1.6) * p;
        amplitude *= 0.5;
    }
    return sum;
}
float cells(vec2 p) {
    float nearest = 8.0;
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++) {
            vec2 o = vec2(x, y);
            nearest = min(nearest, length(o + 0.5 + 0.5 * hash(floor(p) + o) - fract(p)));
        }
    return nearest;
}
void main() {
    vec2 p = uv * vec2(7.1, 4.0);
    float cloud = fbm(p + 2.0 * vec2(fbm(p), fbm(p + 5.2)));
    color = vec4(mix(vec3(0.1, 0.3, 0.6) * cells(p * 3.0), vec3(1.0), smoothstep(-0.1, 0.4, cloud)), 1.0);
}
