#version 450
// Forward shading with 48 point lights from a buffer, each with a range.
layout(set = 0, binding = 0) uniform Camera { mat4 viewProj; mat4 lightProj; vec4 eye; } cam;
struct Light { vec4 position; vec4 tint; };
layout(set = 1, binding = 0) readonly buffer Lights { Light lights[]; };
layout(set = 1, binding = 1) uniform sampler2D albedoMap;
layout(location = 0) in vec3 world;
layout(location = 1) in vec3 n;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 color;
void main() {
    vec3 N = normalize(n), V = normalize(cam.eye.xyz - world), albedo = texture(albedoMap, uv).rgb, sum = albedo * 0.03;
    for (int i = 0; i < min(lights.length(), 48); i++) {
        vec3 L = lights[i].position.xyz * vec3(5, 3, 3) - world;
        float dist = length(L), range = 4.0 + lights[i].position.w;
        if (dist > range) continue;
        L /= dist;
        float fade = 1.0 - dist / range, shine = pow(max(dot(N, normalize(L + V)), 0.0), 32.0);
        sum += abs(lights[i].tint.rgb) * fade * fade * max(dot(N, L), 0.0) * (albedo + shine);
    }
    color = vec4(sum, 1.0);
}
