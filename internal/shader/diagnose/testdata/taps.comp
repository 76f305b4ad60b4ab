#version 450
// A filter with many loads that cannot race, and after them a store and a load that can, in the second workgroup.
// Build with: glslang -V -g --target-env vulkan1.2 taps.comp -o taps.comp.spv
layout(local_size_x = 8) in;
layout(constant_id = 0) const uint NEIGHBOUR = 0;
layout(binding = 0) buffer Data { uint data[]; };
shared uint tile[8];

#define TAP(i) tile[(local + (i)) % 8]
#define TWO(i) TAP(i) + TAP(i + 1)
#define TEN(i) TWO(i) + TWO(i + 2) + TWO(i + 4) + TWO(i + 6) + TWO(i + 8)

void main() {
    uint local = gl_LocalInvocationIndex;
    tile[local] = local;
    barrier();
    uint sum = TEN(0) + TEN(10) + TWO(20);
    barrier();
    tile[local] = sum;
    data[gl_GlobalInvocationID.x] = tile[local ^ (NEIGHBOUR * gl_WorkGroupID.x)];
}
