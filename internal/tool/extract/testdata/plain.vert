#version 450
layout(location = 0) in vec4 position;
layout(location = 1) in vec4 tint;
layout(location = 0, xfb_buffer = 1, xfb_offset = 0) out vec4 color;
layout(location = 1) flat out float corner;
layout(push_constant) uniform Push { float spread; };

void main() {
    gl_Position = position + vec4(spread * float(gl_InstanceIndex & 3), 0, 0, 0);
    gl_PointSize = 3.0;
    color = tint;
    corner = float(gl_VertexIndex & 7) / 8.0;
}
