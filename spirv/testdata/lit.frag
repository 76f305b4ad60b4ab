#version 450
layout(constant_id = 7) const int lightCount = 3;

struct Light { vec3 direction; float power; };
layout(set = 0, binding = 0) uniform Scene {
	layout(row_major) mat2x3 warp;
	Light lights[2];
};
layout(set = 0, binding = 1) buffer Counter { uint hits; float log[]; } counter;
layout(set = 0, binding = 2) buffer Table { vec2 entries[]; } table;
layout(set = 1, binding = 0) uniform texture2D shadow;
layout(set = 1, binding = 1) uniform samplerShadow comparer;
layout(set = 1, binding = 2) uniform samplerCube skies[4];
layout(set = 1, binding = 3, rgba8) uniform image2D painted;
layout(set = 2, binding = 0) uniform samplerBuffer unused;
layout(push_constant) uniform Push { float exposure; } push;

layout(location = 2) in Surface { mat2 frame; vec3 normal; } surface;
layout(location = 0) out vec4 color;

float visibility(texture2D map) {
	return texture(sampler2DShadow(map, comparer), surface.normal);
}

void main() {
	float weights[lightCount * 2];
	weights[0] = lights[1].power * table.entries[0].x;
	atomicAdd(counter.hits, 1);
	color = texture(skies[2], surface.normal) * visibility(shadow) * weights[0] * push.exposure;
	imageStore(painted, ivec2(gl_FragCoord.xy), color);
}
