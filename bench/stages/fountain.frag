#version 450
layout(location = 2) in vec2 ageAndSeed;
layout(location = 0) out vec4 color;
void main() { color = vec4(mix(vec3(0.1, 0.2, 0.5), vec3(0.3), 0.5 + 0.5 * ageAndSeed.x), 1.0); }
