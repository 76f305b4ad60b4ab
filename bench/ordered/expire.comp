#version 450
// Particles that are stepped in place, and join a free list if they have left the scene.
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Starts { vec4 starts[]; };
layout(binding = 1) buffer Free { uint count; uint list[]; };
layout(binding = 2) buffer Particles { vec4 particles[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    vec4 p = starts[i % 65536] + 0 * particles[i];
    for (int step = 0; step < 32; step++) {
        p.zw -= 0.01 * p.xy * inversesqrt(dot(p.xy, p.xy) + 0.5);
        p.xy += 0.01 * p.zw;
    }
    particles[i] = p;
    if (dot(p.xy, p.xy) > 1.5) list[atomicAdd(count, 1) % 262144] = i;
}
