#version 460
// One case for each value of CASE. Build with: glslang -V varyings.frag -o varyings.frag.spv
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_16bit_storage : require
layout(constant_id = 0) const int CASE = 0;
layout(input_attachment_index = 0, binding = 0) uniform subpassInput earlier;
layout(location = 0) in float16_t half_;
layout(location = 0, component = 2) in f16vec2 halves;
layout(location = 1) flat in int16_t short_;
layout(location = 2) flat in dvec3 doubles;
layout(location = 3, component = 2) flat in double last;
layout(location = 4) in Block { mat2 matrix; float list[2]; layout(location = 9) float ramp; };
layout(location = 0) out vec4 color;

void main() {
    int x = int(gl_FragCoord.x);
    if (CASE == 0) color = vec4(half_, halves, short_);
    if (CASE == 1) color = vec4(matrix[x], list[x], (doubles.z - last) * 1099511627776.0lf);
    if (CASE == 2) color = vec4(ramp, interpolateAtOffset(ramp, vec2(0.25, 0.0)), interpolateAtCentroid(ramp), interpolateAtSample(ramp, 0));
    if (CASE == 3) color = subpassLoad(earlier);
}
