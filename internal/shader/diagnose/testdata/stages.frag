#version 460
// Each CASE has a bug if BUG is set. Build with: glslang -V -g --target-env vulkan1.2 stages.frag -o stages.frag.spv
#extension GL_ARB_fragment_shader_interlock : require
layout(constant_id = 0) const int CASE = 0;
layout(constant_id = 1) const bool BUG = false;
layout(binding = 0) buffer Data { float data[]; };
layout(location = 0) in vec4 shade;
layout(location = 1) flat in float layer;
layout(location = 0) out vec4 color;
layout(location = 1) out vec4 unattached;

void main() {
    int pixel = 2 * int(gl_FragCoord.y) + int(gl_FragCoord.x);
    float value = shade.x + shade.y;
    if (CASE == 2 && pixel == 0) value = data[BUG ? 0 : 9];
    if (CASE == 4) data[pixel + (BUG ? 0 : 4 * int(layer))] = value;
    if (CASE == 5 && BUG) data[pixel] = value;
    beginInvocationInterlockARB();
    if (CASE == 5 && !BUG) data[pixel] += value;
    endInvocationInterlockARB();
    if (CASE == 7 && BUG) color.r += value;
    else color.r = value;
    if (CASE != 6 || !BUG || pixel != 3) color.g = 0.0;
    if (CASE == 8) color.r = sqrt(float(pixel) - 2.0 + layer); // the second layer mends pixel 1
}
