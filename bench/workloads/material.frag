#version 450
layout(constant_id = 0) const float gloss = 1;
layout(binding = 0) uniform Material { vec4 tint; };
layout(binding = 1) uniform sampler2D picture;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
void main() { color = tint * texture(picture, uv) + gloss * gl_FragCoord.z; }
