#version 450
// Tinted glass: reflection and refraction of a cube map, blended into an sRGB target.
layout(set = 0, binding = 0) uniform Camera { mat4 viewProj; mat4 lightProj; vec4 eye; } cam;
layout(set = 1, binding = 0) uniform samplerCube sky;
layout(location = 0) in vec3 world;
layout(location = 1) in vec3 n;
layout(location = 0) out vec4 color;
void main() {
    vec3 V = normalize(world - cam.eye.xyz), N = normalize(gl_FrontFacing ? n : -n);
    float fresnel = 0.1 + 0.9 * pow(1.0 - min(abs(dot(N, V)), 1.0), 3.0);
    vec3 through = textureLod(sky, refract(V, N, 0.75), 3.0).rgb * vec3(0.6, 0.9, 0.8);
    color = vec4(mix(through, textureLod(sky, reflect(V, N), 3.0).rgb, fresnel), 0.35 + 0.5 * fresnel);
}
