#version 450
// One binding as a counter, as a word, and as vectors for which it has no room.
layout(local_size_x = 64) in;
layout(binding = 0) buffer Counter { uint count; uvec4 items[]; };
layout(binding = 0) buffer Words { uint words[]; };
layout(push_constant) uniform Push { uint fillsItems; };
void main() {
    uint slot = atomicAdd(count, 1);
    if (fillsItems != 0) items[slot] = uvec4(slot);
    if (slot == 0) words[1] = 7;
}
