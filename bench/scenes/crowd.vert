#version 450
// Instances of a mesh, each bent by two bones.
layout(set = 0, binding = 0) uniform Camera { mat4 viewProj; mat4 lightProj; vec4 eye; } cam;
layout(set = 0, binding = 1) readonly buffer Bones { mat4 bones[]; };
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 texcoord;
layout(location = 1) out vec3 n;
void main() {
    int bone = gl_InstanceIndex * 9 + int(texcoord.x);
    mat4 skin = mat4(1.0) + 0.08 * (bones[bone] * (1.0 - fract(texcoord.x)) + bones[bone + 1] * fract(texcoord.x));
    vec2 place = vec2(gl_InstanceIndex % 6, gl_InstanceIndex / 6) * vec2(1.7, 1.4) - vec2(4.25, 2.1);
    n = mat3(skin) * normal;
    gl_Position = cam.viewProj * vec4((skin * vec4(position, 1.0)).xyz * 0.2 + vec3(place, 0.0), 1.0);
}
