#version 460
// Looks up one kind of texture in every way. The left half of the target has smooth coordinates, and the right raw bits.
layout(constant_id = 0) const int PART = 0;
layout(binding = 0) readonly buffer In { vec4 inputs[]; };
layout(binding = 1) uniform sampler1DArray rows;
layout(binding = 2) uniform sampler2D flat2D;
layout(binding = 3) uniform sampler3D volume;
layout(binding = 4) uniform samplerCubeArray cubes;
layout(binding = 5) uniform sampler2DArrayShadow shadows;
layout(binding = 6) uniform samplerCubeShadow shadowCube;
layout(binding = 7) uniform sampler2DMS samples;
layout(location = 0) out uvec4 hash;

void put(vec4 x) { hash = (hash ^ hash >> 15) * 0x9e3779b1u + floatBitsToUint(x); }
void put(float x) { put(vec4(x)); }

void main() {
  vec2 at = gl_FragCoord.xy;
  vec4 p = sin(vec4(at.x * at.y / 50, at / 5, at.x - at.y)) * (1 + at.y / 20), q = p.wzyx * p.yxwz;
  if (at.x > 16) p = inputs[int(at.x) + 32 * int(at.y)];
  hash = uvec4(0);
  if (PART == 0) {
    put(texture(rows, p.xy)); put(textureLodOffset(rows, p.xy, 4 * q.x, -2));
  } else if (PART == 1) {
    put(texture(flat2D, p.xy, q.x)); put(textureGrad(flat2D, p.xy, q.xy, q.zw / 8));
    put(textureProjLodOffset(flat2D, p.xyz, 4 * q.y, ivec2(3, -1))); put(textureGather(flat2D, p.xy, 1));
    put(texelFetch(flat2D, ivec2(p.xy * 9), int(p.z * 3))); put(vec4(textureQueryLod(flat2D, p.xy), textureSize(flat2D, 1)));
  } else if (PART == 2) {
    put(texture(volume, p.xyz)); put(textureLod(volume, p.xyz, 3 * q.x));
  } else if (PART == 3) {
    put(texture(cubes, p)); put(textureGrad(cubes, round(p), q.xyz, q.wzy)); put(textureGather(cubes, p, 2));
  } else if (PART == 4) {
    put(texture(shadows, p)); put(textureGather(shadows, p.xyz, q.x)); put(texture(shadowCube, p));
  } else {
    put(texelFetch(samples, ivec2(p.xy * 9), int(at.x) % 5));
  }
}
