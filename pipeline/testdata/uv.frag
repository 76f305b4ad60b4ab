#version 450
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
layout(location = 1) out ivec2 pixel;
void main() {
    color = vec4(uv, 0, 1);
    pixel = ivec2(gl_FragCoord.xy);
}
