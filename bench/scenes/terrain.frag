#version 450
// Blends the two layers of a texture array that the height picks, with rock on slopes, and fog.
layout(set = 0, binding = 1) uniform sampler2DArray ground;
layout(location = 0) in vec3 world;
layout(location = 1) in vec3 n;
layout(location = 0) out vec4 color;
void main() {
    vec3 N = normalize(n);
    float band = clamp(world.y * 1.5 - 0.5, 0.0, 1.999);
    vec2 p = world.xz * 0.25;
    vec3 c = mix(texture(ground, vec3(p, floor(band))).rgb, texture(ground, vec3(p, floor(band) + 1.0)).rgb, fract(band));
    c = mix(texture(ground, vec3(world.xy * 0.25, 3.0)).rgb, c, smoothstep(0.4, 0.8, N.y));
    c *= 0.2 + max(dot(N, vec3(0.48, 0.6, -0.64)), 0.0);
    color = vec4(mix(vec3(0.6, 0.7, 0.8), c, exp(-0.04 * world.z)), 1.0);
}
