#version 450
layout(binding = 0) uniform Rings { vec3 tint; float count; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    float wave = cos(6.2831853 * count * distance(uv, vec2(0.5)));
    color = vec4(tint * smoothstep(-0.5, 0.5, wave), 1);
}
