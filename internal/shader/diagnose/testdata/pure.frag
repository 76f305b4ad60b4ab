#version 460
// A shader without side effects, which is screened. Each CASE has a bug if BUG is set.
// Build with: glslang -V -g --target-env vulkan1.2 pure.frag -o pure.frag.spv
layout(constant_id = 0) const int CASE = 0;
layout(constant_id = 1) const bool BUG = false;
layout(location = 0) out vec2 color;

void main() {
    vec2 p = floor(gl_FragCoord.xy);
    float shift = BUG ? 1.0 : 4.0;
    float sum = 0.0;
    for (int i = 0; i < 90 + int(p.x); i++) sum += p.y;
    color.r = sum;
    if (CASE != 0 || !BUG || p.x != 1.0) color.g = 0.0;
    if (CASE == 1) color.r = sqrt(shift - p.x) + sum;
    if (CASE == 2) color.r = min(p.x / (shift - p.y), 1.0);
    if (CASE == 3) color.r = BUG ? exp(100.0 * p.x) : min(exp(100.0 * p.x), 1.0);
    if (CASE == 4) while (!(sqrt(shift - 2.0) >= 0.0)) color.r += 1.0;
    if (CASE == 5) color.r = sqrt(shift - 3.0) + vec4(p, p)[int(p.x) + 5 - int(shift)];
}
