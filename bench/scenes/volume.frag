#version 450
// Marches a 3D texture front to back, and stops where the ray is opaque.
layout(set = 0, binding = 0) uniform sampler3D volume;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
void main() {
    vec3 eye = vec3(0.9, 0.8, 2.0), dir = normalize(vec3((uv.x - 0.5) * 1.2 - 0.27, (0.5 - uv.y) * 0.7 - 0.2, -1.0));
    vec3 a = -eye / dir, b = (1.0 - eye) / dir, low = min(a, b), high = max(a, b);
    float enter = max(low.x, max(low.y, low.z)), leave = min(high.x, min(high.y, high.z));
    vec4 sum = vec4(0);
    for (float t = enter; t < leave && sum.a < 0.97; t += 0.03) {
        vec4 s = textureLod(volume, eye + dir * t, 0.0);
        float density = smoothstep(0.5, 0.9, s.a) * 0.3 * min((leave - t) / 0.03, 1.0);
        sum += (1.0 - sum.a) * vec4(s.rgb, 1.0) * density;
    }
    color = vec4(sum.rgb + (1.0 - sum.a) * vec3(0.05, 0.07, 0.1), 1.0);
}
