#version 460
// Products of cooperative matrices. Build with: glslang -V --target-env vulkan1.3 matrices.comp -o matrices.comp.spv
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x_id = 9) in;
layout(constant_id = 0) const int M = 16;
layout(constant_id = 1) const int N = 16;
layout(constant_id = 2) const int K = 16;
layout(constant_id = 3) const int ORDER = 0;
layout(constant_id = 4) const int CASE = 0;
const int STRIDE = 48, SIZE = 48 * 32;
layout(binding = 0) buffer Data { int a[SIZE], b[SIZE], c[SIZE]; };
layout(binding = 1) buffer Halves { float16_t halves[2 * SIZE]; };
layout(binding = 1) buffer Vectors { uvec4 vectors[]; };
layout(binding = 1) buffer Bytes { int8_t bytes[2 * SIZE]; };
shared f16vec2 pairs[SIZE];
shared uint8_t tile[SIZE];

#define A(T) coopmat<T, gl_ScopeSubgroup, M, K, gl_MatrixUseA>
#define B(T) coopmat<T, gl_ScopeSubgroup, K, N, gl_MatrixUseB>
#define C(T) coopmat<T, gl_ScopeSubgroup, M, N, gl_MatrixUseAccumulator>

void main() {
    A(int) wholeA;
    B(int) wholeB;
    C(int) sum;
    coopMatLoad(wholeA, a, 0, STRIDE, ORDER);
    coopMatLoad(wholeB, b, 0, STRIDE, ORDER);
    coopMatLoad(sum, c, 0, STRIDE, ORDER);
    if (CASE == 0) { // halves, by way of memory of other types
        A(float16_t) x;
        B(float16_t) y;
        coopMatStore(A(float16_t)(wholeA), halves, 0, STRIDE, ORDER);
        coopMatStore(B(float16_t)(wholeB), pairs, 8, STRIDE / 2, ORDER);
        memoryBarrierBuffer();
        barrier();
        coopMatLoad(x, vectors, 0, STRIDE / 8, ORDER);
        coopMatLoad(y, pairs, 8, STRIDE / 2, ORDER);
        sum = C(int)(coopMatMulAdd(x, y, C(float)(sum)));
    } else if (CASE == 1) { // signed bytes by unsigned ones, saturating
        A(int8_t) x;
        B(uint8_t) y;
        coopMatStore(A(int8_t)(wholeA), bytes, 0, STRIDE, ORDER);
        coopMatStore(B(uint8_t)(wholeB), tile, 0, STRIDE, ORDER);
        memoryBarrierBuffer();
        barrier();
        coopMatLoad(x, bytes, 0, STRIDE, ORDER);
        coopMatLoad(y, tile, 0, STRIDE, ORDER);
        sum = coopMatMulAdd(x, y, sum + C(int)(0x7ffffc00), gl_MatrixOperandsSaturatingAccumulation);
    } else { // by components
        sum = sum * 3 - C(int)(1);
        for (int i = 0; i < sum.length(); i++) sum[i] += sum.length() * int(gl_WorkGroupSize.x);
    }
    coopMatStore(sum, c, 0, STRIDE, ORDER);
}
