#version 450
// Everything here is filled in by its name, in whatever order it stands.
layout(location = 0) in vec2 inUV;
layout(location = 1) in vec3 inPosition;
layout(location = 2) in vec3 inNormal;
layout(location = 0) out vec2 uv;
layout(location = 1) out float facing;
layout(binding = 0) uniform Camera { mat4 projection, view; vec3 lightPosition; };

void main() {
	uv = inUV;
	facing = dot(inNormal, normalize(lightPosition - inPosition));
	gl_Position = projection * view * vec4(inPosition, 1);
}
