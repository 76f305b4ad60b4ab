#version 450
// Points along a curve that winds over the whole target, for drawing as points or as lines.
layout(location = 0) out vec4 tint;
void main() {
    float t = float(gl_VertexIndex) / 256.0 + float(gl_InstanceIndex) * 0.37;
    vec2 p = abs(fract(t * vec2(0.73, 0.51) + float(gl_InstanceIndex) * vec2(0.013, 0.029)) * 4.0 - 2.0) - 1.0;
    tint = vec4(0.5 + 0.4 * cos(t + vec3(0, 2, 4)), 1.0);
    gl_PointSize = 1.0;
    gl_Position = vec4(p * (1.25 - 0.3 * p.yx * p.yx) * 0.78, 0.0, 1.0);
}
