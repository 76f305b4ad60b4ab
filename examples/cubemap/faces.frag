#version 450
// Paints the six faces of sky.png side by side: +X, -X, +Y, -Y, +Z, -Z.
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

vec3 directionAt(vec2 place) {
    float s = 2 * fract(6 * place.x) - 1, t = 2 * place.y - 1;
    vec3 faces[6] = {vec3(1, -t, -s), vec3(-1, -t, s), vec3(s, 1, t), vec3(s, -1, -t), vec3(s, -t, 1), vec3(-s, -t, -1)};
    return normalize(faces[int(6 * place.x)]);
}

void main() {
    const vec3 haze = vec3(0.98, 0.82, 0.62), sun = normalize(vec3(0.5, 0.35, 0.8));
    vec3 d = directionAt(uv);
    if (d.y >= 0) {
        vec3 blue = mix(haze, vec3(0.16, 0.36, 0.72), pow(d.y, 0.45));
        color = vec4(blue + pow(max(dot(d, sun), 0), 300), 1);
    } else {
        vec2 wave = sin(3 * d.xz / d.y);
        float tile = smoothstep(-1, 1, wave.x * wave.y * d.y * d.y * 40);
        color = vec4(mix(haze, mix(vec3(0.18, 0.2, 0.24), vec3(0.85), tile), smoothstep(0.02, 0.35, -d.y)), 1);
    }
}
