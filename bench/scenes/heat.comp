#version 450
// One step of heat flow on a grid of 2048 x 1024, straight from a buffer whose pattern repeats.
layout(local_size_x = 8, local_size_y = 8) in;
layout(set = 0, binding = 0) readonly buffer Before { float before[]; };
layout(set = 0, binding = 1) writeonly buffer After { float after[]; };
float at(int x, int y) { return before[(y & 511) * 512 + (x & 511)]; }
void main() {
    int x = int(gl_GlobalInvocationID.x), y = int(gl_GlobalInvocationID.y);
    after[y * 2048 + x] = at(x, y) + 0.2 * (at(x - 1, y) + at(x + 1, y) + at(x, y - 1) + at(x, y + 1) - 4.0 * at(x, y));
}
