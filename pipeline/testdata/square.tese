#version 450
layout(quads, fractional_odd_spacing) in;
layout(location = 0) in vec2 corner[];
layout(location = 1) patch in vec2 size;
layout(location = 0) out vec4 paint;
void main() {
    paint = vec4(1);
    gl_Position = vec4(corner[0] + size * gl_TessCoord.xy, 0, 1);
}
