#version 460
// Only the first layer has a bug. Build with: glslang -V -g --target-env vulkan1.2 layers.frag -o layers.frag.spv
layout(location = 1) flat in float layer;
layout(location = 0) out vec2 color;

void main() { color = vec2(sqrt(layer - 1.0)); }
