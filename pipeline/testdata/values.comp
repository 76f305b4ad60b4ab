#version 450
// Copies values from the layout of a uniform block to that of a storage buffer.
struct Light { vec3 dir; float power; };
layout(binding = 0) uniform Scene {
    float time;
    Light lights[2];
    mat3 normalMatrix;
    layout(row_major) mat4 view;
    int steps[3];
} scene;
layout(push_constant) uniform Push { uint tag; };
layout(constant_id = 7) const float gain = 1.0;
layout(binding = 1) buffer Result {
    float time;
    uint tag;
    Light lights[2];
    mat3 normalMatrix;
    vec4 origin;
    int steps[3];
} result;
layout(binding = 2) uniform sampler2D unused;
void main() {
    result.time = scene.time * gain;
    result.tag = tag;
    result.lights = scene.lights;
    result.normalMatrix = scene.normalMatrix;
    result.origin = scene.view * vec4(0, 0, 0, 1);
    result.steps = scene.steps;
}
