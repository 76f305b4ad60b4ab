#version 460
// Runs for each sample, and decides its depth and coverage.
layout(location = 0) sample in vec4 smoothed;
layout(location = 0) out vec4 color;

void main() {
  color = smoothed + vec4(gl_SamplePosition, gl_SampleID, 0) / 16;
  gl_FragDepth = 1.2 * smoothed.x - 0.1 * gl_FragCoord.z;
  gl_SampleMask[0] = int(200 * smoothed.y);
}
