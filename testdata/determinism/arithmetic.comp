#version 460
// Every arithmetic operation and GLSL.std.450 function, at every width, on three vectors of raw bits.
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_integer_dot_product : require
layout(local_size_x = 32) in;
layout(constant_id = 0) const int PART = 0;
layout(binding = 0) readonly buffer In { uvec4 inputs[]; };
layout(binding = 1) writeonly buffer Out { uvec4 outputs[]; };

uint next;
void put(uvec4 x) { outputs[next++] = x; }
void put(ivec4 x) { put(uvec4(x)); }
void put(bvec4 x) { put(uvec4(x)); }
void put(vec4 x) { put(floatBitsToUint(x)); }
void put(f16vec4 x) { put(uvec4(float16BitsToUint16(x))); }
void put(u64vec4 x) { put(uvec4(x) + uvec4(x >> 32) * 0x9e3779b1u); }
void put(i64vec4 x) { put(u64vec4(x)); }
void put(dvec4 x) { put(doubleBitsToUint64(x)); }
void put(u8vec4 x) { put(uvec4(x)); }
void put(i8vec4 x) { put(ivec4(x)); }
void put(u16vec4 x) { put(uvec4(x)); }
void put(i16vec4 x) { put(ivec4(x)); }

#define CONVERT(x) put(f16vec4(x)); put(vec4(x)); put(dvec4(x)); put(i8vec4(x)); put(u16vec4(x)); \
  put(ivec4(x)); put(uvec4(x)); put(i64vec4(x)); put(u64vec4(x));
#define NUMBER(x, y, z) put(x + y); put(x - y); put(x * y); put(x / y); put(-x); put(min(x, y)); put(max(x, y)); \
  put(clamp(x, y, z)); put(mix(x, y, lessThan(y, z))); put(equal(x, y)); put(notEqual(x, y)); put(greaterThanEqual(x, y)); CONVERT(x)
#define INTEGER(V, a, b, c) { V x = V(a), y = V(b), z = V(c); NUMBER(x, y, z) \
  put(x % y); put(x & y | ~z); put(x ^ y); put(x << y); put(x >> y); }
#define REAL(V, M, x, y, z) { NUMBER(x, y, z) \
  put(abs(x)); put(sign(x)); put(floor(x)); put(ceil(x)); put(trunc(x)); put(round(x)); put(roundEven(x)); put(fract(x)); \
  put(mod(x, y)); put(sqrt(x)); put(inversesqrt(x)); put(fma(x, y, z)); put(mix(x, y, z)); put(step(x, y)); \
  put(smoothstep(x, y, z)); put(isnan(x)); put(isinf(x)); put(normalize(x)); put(faceforward(x, y, z)); \
  put(reflect(x, y)); put(refract(x, y, z.x)); put(V(cross(x.xyz, y.xyz), dot(x, y))); \
  V whole; put(modf(x, whole)); put(whole); ivec4 e; put(frexp(x, e)); put(e); put(ldexp(y, e)); \
  M m = M(x, y, z, x.wzyx); put(m * y); put(y * m); put((m * transpose(m))[1]); put(inverse(m)[2]); \
  put(outerProduct(x, y)[3]); put(V(length(x), distance(x, y), determinant(m), 0)); }
#define TRANSCENDENTAL(x, y) put(sin(x)); put(cos(x)); put(tan(x)); put(asin(x)); put(acos(x)); put(atan(x)); \
  put(atan(x, y)); put(sinh(x)); put(cosh(x)); put(tanh(x)); put(asinh(x)); put(acosh(x)); put(atanh(x)); \
  put(exp(x)); put(exp2(x)); put(log(x)); put(log2(x)); put(pow(x, y)); put(radians(x)); put(degrees(x));

void bitsAndPacking(uvec4 a, uvec4 b, uvec4 c) {
  put(bitCount(a)); put(findLSB(a)); put(findMSB(a)); put(findMSB(ivec4(a))); put(bitfieldReverse(a));
  int at = int(b.x % 40), count = int(c.x % 40);
  put(bitfieldExtract(a, at, count)); put(bitfieldExtract(ivec4(a), at, count)); put(bitfieldInsert(a, b, at, count));
  put(abs(ivec4(a))); put(sign(ivec4(a)));
  uvec4 p, q; ivec4 r, s;
  put(uaddCarry(a, b, p)); put(p); put(usubBorrow(a, b, p)); put(p);
  umulExtended(a, b, p, q); put(p); put(q); imulExtended(ivec4(a), ivec4(b), r, s); put(r); put(s);
  put(uvec4(dotPacked4x8EXT(a.x, b.x), dotPacked4x8EXT(int(a.y), int(b.y)), dotPacked4x8AccSatEXT(a.z, b.z, c.z), 0));
  vec4 x = uintBitsToFloat(a);
  put(uvec4(packUnorm4x8(x), packSnorm4x8(x), packUnorm2x16(x.xy), packSnorm2x16(x.zw)));
  put(unpackUnorm4x8(a.x)); put(unpackSnorm4x8(a.y)); put(vec4(unpackUnorm2x16(a.z), unpackSnorm2x16(a.w)));
  put(vec4(unpackHalf2x16(a.x), unpackHalf2x16(packHalf2x16(x.xy))));
}

void main() {
  uint id = gl_GlobalInvocationID.x;
  next = 256 * id;
  uvec4 a = inputs[3 * id], b = inputs[3 * id + 1], c = inputs[3 * id + 2];
  vec4 x = uintBitsToFloat(a), y = uintBitsToFloat(b), z = uintBitsToFloat(c);
  if (PART == 0) {
    REAL(vec4, mat4, x, y, z)
    TRANSCENDENTAL(x, y)
  } else if (PART == 1) {
    f16vec4 p = f16vec4(x), q = f16vec4(y), r = uint16BitsToFloat16(u16vec4(c));
    REAL(f16vec4, f16mat4, p, q, r)
    TRANSCENDENTAL(p, q)
  } else if (PART == 2) {
    dvec4 p = dvec4(x) / 3, q = dvec4(y), r = uint64BitsToDouble(u64vec4(c) << 32 | a);
    REAL(dvec4, dmat4, p, q, r)
    put(sqrt(r)); put(r * r); CONVERT(r)
  } else if (PART == 3) {
    INTEGER(uvec4, a, b, c)
    INTEGER(ivec4, a, b, c)
    bitsAndPacking(a, b, c);
  } else if (PART == 4) {
    INTEGER(i8vec4, a, b, c)
    INTEGER(u16vec4, a, b, c)
  } else {
    INTEGER(u64vec4, u64vec4(a) * b, u64vec4(b) << (c & 31), c)
    INTEGER(i64vec4, u64vec4(a) << 32 | c, ivec4(b), ivec4(c))
  }
}
