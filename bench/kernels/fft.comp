#version 450
// FFT: a workgroup transforms 256 complex numbers, with Stockham's radix-4 passes in shared memory.
layout(local_size_x = 64) in;
layout(set = 0, binding = 0) readonly buffer In { vec2 signal[]; };
layout(set = 0, binding = 1) writeonly buffer Out { vec2 spectrum[]; };
shared vec2 work[256];

vec2 times(vec2 a, vec2 b) { return vec2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }

void main() {
    uint me = gl_LocalInvocationID.x, first = gl_WorkGroupID.x * 256;
    vec2 v[4];
    for (uint i = 0; i < 4; i++) v[i] = signal[first % 131072 + me + 64 * i];
    for (uint span = 1; span < 256; span *= 4) {
        uint k = me % span;
        float angle = -1.57079633 * k / span;
        vec2 turn = vec2(cos(angle), sin(angle)), twice = times(turn, turn);
        vec2 b = times(v[1], turn), c = times(v[2], twice), d = times(v[3], times(twice, turn));
        vec2 even = v[0] + c, evenApart = v[0] - c, odd = b + d, oddApart = vec2(b.y - d.y, d.x - b.x);
        uint to = (me - k) * 4 + k;
        work[to] = even + odd;
        work[to + span] = evenApart + oddApart;
        work[to + 2 * span] = even - odd;
        work[to + 3 * span] = evenApart - oddApart;
        barrier();
        for (uint i = 0; i < 4; i++) v[i] = work[me + 64 * i];
        barrier();
    }
    for (uint i = 0; i < 4; i++) spectrum[first + me + 64 * i] = v[i] / 16;
}
