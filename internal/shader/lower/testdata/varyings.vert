#version 460
// Build with: glslang -V varyings.vert -o varyings.vert.spv
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_16bit_storage : require
layout(location = 0) out float16_t half_;
layout(location = 0, component = 2) out f16vec2 halves;
layout(location = 1) flat out int16_t short_;
layout(location = 2) flat out dvec3 doubles; // spills into location 3
layout(location = 3, component = 2) flat out double last;
layout(location = 4) out Block { mat2 matrix; float list[2]; layout(location = 9) float ramp; };

void main() {
    vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4.0 - 1.0;
    gl_Position = vec4(corner, 0.0, 1.0);
    half_ = 0.5hf;
    halves = f16vec2(1.5, 2.5);
    short_ = -3s;
    doubles = dvec3(0.0, 0.0, 1.0lf + 1.0lf / 1099511627776.0lf);
    last = 1.0lf;
    matrix = mat2(1.0, 2.0, 3.0, 4.0);
    list = float[](5.0, 6.0);
    ramp = corner.x + 1.0; // x in pixels, on a target two wide
}
