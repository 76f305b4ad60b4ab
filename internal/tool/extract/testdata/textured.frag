#version 450
layout(location = 0) in vec4 color;
layout(location = 1) flat in float corner;
layout(location = 0) out vec4 first;
layout(location = 1) out vec4 second;
layout(binding = 0) uniform sampler2D maps[3];

void main() {
    vec2 uv = gl_FragCoord.xy * color.xy * 0.3 - 1.0;
    first = texture(maps[0], uv) + texture(maps[1], uv) + texture(maps[2], uv.yx) * corner;
    second = gl_FrontFacing ? color : color.wzyx;
}
