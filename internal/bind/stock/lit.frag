#version 450
// Shows a model with glTF's metallic-roughness materials, under one light and a grey sky.
// Everything here is filled in by its name, as it would be for any other shader.

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 texCoord;
layout(location = 3) in vec2 texCoord1;
layout(location = 4) in vec4 tangent;
layout(location = 5) in vec4 color;
layout(location = 0) out vec4 result;

layout(set = 0, binding = 0) uniform Scene {
	mat4 inverseView;
	vec3 lightPosition;
};
layout(set = 0, binding = 1) uniform Material {
	vec4 baseColor;
	vec3 emissive;
	float metallic, roughness, normalScale, occlusionStrength, transmission, alphaCutoff;
	int alphaMode, doubleSided, unlit;
	int baseColorUVSet, metallicRoughnessUVSet, normalUVSet, occlusionUVSet, emissiveUVSet;
	mat3 baseColorUVTransform, metallicRoughnessUVTransform, normalUVTransform;
	mat3 occlusionUVTransform, emissiveUVTransform;
};
layout(set = 1, binding = 0) uniform sampler2D baseColorTexture;
layout(set = 1, binding = 1) uniform sampler2D metallicRoughnessTexture;
layout(set = 1, binding = 2) uniform sampler2D normalTexture;
layout(set = 1, binding = 3) uniform sampler2D occlusionTexture;
layout(set = 1, binding = 4) uniform sampler2D emissiveTexture;

const int Mask = 1, Blend = 2;
const float Pi = 3.14159265;
const float LightIntensity = 2.0;

vec4 lookUp(sampler2D map, int set, mat3 transform) {
	return texture(map, (transform * vec3(set == 0 ? texCoord : texCoord1, 1)).xy);
}

// direction is normalize, but makes no NaN of zero.
vec3 direction(vec3 v) {
	v /= max(max(abs(v.x), abs(v.y)), max(abs(v.z), 1e-30));
	return v * inversesqrt(max(dot(v, v), 1.0));
}

// surfaceNormal applies the normal map, on whichever side of the surface is seen.
vec3 surfaceNormal(vec3 toEye) {
	vec3 face = cross(direction(dFdx(position)), direction(dFdy(position)));
	vec3 n = direction(normal);
	float side = dot(face, toEye) * dot(face, n) < 0.0 ? -1.0 : 1.0;
	vec3 t = direction(tangent.xyz);
	vec3 mapped = lookUp(normalTexture, normalUVSet, normalUVTransform).xyz * 2.0 - 1.0;
	return side * direction(mat3(t, cross(n, t) * tangent.w, n) * (mapped * vec3(normalScale, normalScale, 1)));
}

// sky is the light from around a direction: a bright top over a dark floor, with a horizon that roughness blurs.
float sky(vec3 towards, float blur) {
	float width = mix(0.08, 1.0, blur);
	return mix(0.16, 0.62, smoothstep(-width, width, dot(towards, inverseView[1].xyz) + 0.1));
}

// highlight is the Trowbridge-Reitz distribution times Smith's visibility, as in glTF's appendix B.
float highlight(float rough, float nh, float nl, float nv) {
	float alpha2 = rough * rough * rough * rough;
	float d = nh * nh * (alpha2 - 1.0) + 1.0;
	float masking = (nl + sqrt(mix(nl * nl, 1.0, alpha2))) * (nv + sqrt(mix(nv * nv, 1.0, alpha2)));
	return alpha2 / (Pi * d * d * masking);
}

vec3 fresnel(vec3 headOn, float cosine, float grazing) {
	float x = 1.0 - cosine;
	return mix(headOn, max(headOn, grazing), x * x * x * x * x);
}

void main() {
	vec4 base = baseColor * color * lookUp(baseColorTexture, baseColorUVSet, baseColorUVTransform);
	vec4 surface = lookUp(metallicRoughnessTexture, metallicRoughnessUVSet, metallicRoughnessUVTransform);
	float open = mix(1.0, lookUp(occlusionTexture, occlusionUVSet, occlusionUVTransform).r, occlusionStrength);
	vec3 glow = emissive * lookUp(emissiveTexture, emissiveUVSet, emissiveUVTransform).rgb;
	vec3 v = direction(inverseView[3].xyz - position);
	vec3 n = surfaceNormal(v);

	float metal = clamp(metallic * surface.b, 0.0, 1.0);
	float rough = clamp(roughness * surface.g, 0.08, 1.0);
	float alpha = (alphaMode == Blend ? base.a : 1.0) * (1.0 - 0.75 * transmission * (1.0 - metal));
	bool isCutOut = alphaMode == Mask ? base.a < alphaCutoff : alpha <= 0.0;
	if (isCutOut || doubleSided == 0 && !gl_FrontFacing) {
		discard;
	}

	vec3 l = direction(lightPosition - position);
	vec3 h = direction(l + v);
	float nl = clamp(dot(n, l), 0.0, 1.0), nv = clamp(dot(n, v), 1e-3, 1.0), nh = clamp(dot(n, h), 0.0, 1.0);
	vec3 diffuse = base.rgb * (1.0 - metal) * 0.96;
	vec3 headOn = mix(vec3(0.04), base.rgb, metal);
	vec3 direct = diffuse / Pi + fresnel(headOn, clamp(dot(v, h), 0.0, 1.0), 1.0) * highlight(rough, nh, nl, nv);
	vec3 ambient = diffuse * sky(n, 1.0) + fresnel(headOn, nv, 1.0 - rough) * sky(reflect(-v, n), rough);
	vec3 lit = direct * nl * LightIntensity + ambient * open + glow;
	result = vec4(unlit != 0 ? base.rgb : lit, alpha);
}
