#version 450
// Moves each particle by one step of time, and counts those below the floor.
layout(local_size_x = 64) in;
struct Particle { vec3 position; vec3 velocity; };
layout(binding = 0) buffer Particles { Particle particles[]; };
layout(binding = 1) buffer Counts { uint fallen; };
layout(push_constant) uniform Step { float dt; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= particles.length()) return;
    particles[i].position += dt * particles[i].velocity;
    if (particles[i].position.y < 0) atomicAdd(fallen, 1);
}
