#version 460
// Mixes all that the rasterizer gives a fragment into its colour.
layout(constant_id = 0) const int PART = 0;
layout(location = 0) in vec4 smoothed;
layout(location = 1) noperspective in vec2 linear;
layout(location = 2) centroid in float covered;
layout(location = 3) flat in float provoked;
layout(binding = 0) buffer Tickets { uint tickets; };
layout(location = 0) out vec4 color;
layout(location = 0, index = 1) out vec4 second;

void main() {
  color = smoothed + vec4(linear, covered, provoked) / 64 + gl_FragCoord / 512;
  color.r += dFdxFine(linear.x) + dFdyCoarse(smoothed.y) + fwidth(covered);
  color.g += dot(gl_PointCoord, vec2(0.1, 0.2)) + (gl_FrontFacing ? 0.1 : 0) + float(gl_PrimitiveID + gl_SampleMaskIn[0]) / 256;
  second = smoothed.wzyx;
  if (PART == 1) {
    color.b += interpolateAtOffset(smoothed, vec2(0.3, -0.2)).x + interpolateAtSample(smoothed, 1).y;
    if (fract(9 * smoothed.w) < 0.2) discard;
    color.a += float(atomicAdd(tickets, 1)) / 4096;
  }
}
