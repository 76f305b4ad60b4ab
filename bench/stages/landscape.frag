#version 450
// Grass below, snow above, and fog.
layout(location = 0) in vec3 world;
layout(location = 1) in vec3 n;
layout(location = 0) out vec4 color;
void main() {
    vec3 c = mix(vec3(0.2, 0.5, 0.1), vec3(0.9), smoothstep(0.8, 1.5, world.y));
    c *= 0.2 + max(dot(normalize(n), vec3(0.48, 0.6, -0.64)), 0.0);
    color = vec4(mix(vec3(0.6, 0.7, 0.8), c, exp(-0.04 * world.z)), 1.0);
}
