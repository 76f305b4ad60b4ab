#version 460
layout(location = 0) in vec4 position;
layout(location = 1) in vec4 color;
layout(location = 0) out vec4 smoothed;
layout(location = 1) noperspective out vec2 linear;
layout(location = 2) centroid out float covered;
layout(location = 3) flat out float provoked;
out float gl_ClipDistance[1], gl_CullDistance[1];

void main() {
  gl_Position = position + vec4(gl_InstanceIndex, 0, 0, 0) / 7;
  gl_PointSize = 9 * color.x;
  gl_ClipDistance[0] = color.y - 0.1;
  gl_CullDistance[0] = color.z - 0.3;
  smoothed = color;
  linear = color.zw;
  covered = color.x;
  provoked = float(gl_VertexIndex);
}
