#version 450
layout(location = 0) in vec2 uv;
layout(location = 1) in float facing;
layout(location = 0) out vec4 result;
layout(binding = 1) uniform sampler2D baseColorMap;
layout(push_constant) uniform Material { vec4 baseColorFactor; };

void main() {
	vec4 base = baseColorFactor * texture(baseColorMap, uv);
	result = vec4(base.rgb * (facing > 0.3 ? 1.0 : 0.25), base.a);
}
