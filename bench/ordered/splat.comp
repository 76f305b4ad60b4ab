#version 450
// Particle to grid: each adds its weights to the 3×3 cells around it, as floats.
#extension GL_EXT_shader_atomic_float : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Particles { vec4 particles[]; };
layout(binding = 1) buffer Grid { float grid[]; };

void main() {
    vec4 p = particles[gl_GlobalInvocationID.x % 65536];
    vec2 at = 64 + 60 * p.xy;
    for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++) {
            ivec2 cell = ivec2(at) + ivec2(x, y);
            float away = distance(at, vec2(cell) + 0.5);
            atomicAdd(grid[128 * cell.y + cell.x], abs(p.z) * exp(-away * away) * (1 + 0.1 * cos(away + p.w)));
        }
    }
}
