#version 450
// Moves an array of structures one step, with a bounce off the floor.
layout(local_size_x = 64) in;
struct Particle { vec4 position; vec4 velocity; };
layout(set = 0, binding = 0) readonly buffer Before { Particle before[]; };
layout(set = 0, binding = 1) writeonly buffer After { Particle after[]; };
void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= after.length()) return;
    Particle p = before[i % before.length()];
    p.velocity.xyz += (vec3(0, -9.8, 0) - normalize(p.position.xyz) - 0.1 * length(p.velocity.xyz) * p.velocity.xyz) * 0.016;
    p.position.xyz += p.velocity.xyz * 0.016;
    if (p.position.y < -0.5) {
        p.position.y = -0.5;
        p.velocity.y = abs(p.velocity.y) * 0.8;
    }
    after[i] = p;
}
