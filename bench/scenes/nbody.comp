#version 450
// The pull of each of 4096 bodies on every other.
layout(local_size_x = 64) in;
layout(set = 0, binding = 0) readonly buffer Bodies { vec4 bodies[]; };
layout(set = 0, binding = 1) writeonly buffer Forces { vec4 forces[]; };
void main() {
    uint i = gl_GlobalInvocationID.x, count = gl_NumWorkGroups.x * gl_WorkGroupSize.x;
    vec3 p = bodies[i].xyz, force = vec3(0);
    for (uint j = 0u; j < count; j++) {
        vec3 d = bodies[j].xyz - p;
        float inverse = inversesqrt(dot(d, d) + 0.01);
        force += d * (abs(bodies[j].w) * inverse * inverse * inverse);
    }
    forces[i] = vec4(force / float(count), 0.0);
}
