#version 450
layout(quads, equal_spacing) in;
layout(set = 0, binding = 0) uniform sampler2D heights;
layout(location = 0) in vec2 place[];
layout(location = 0) out vec3 world;
layout(location = 1) out vec3 n;
float height(vec2 p) { return textureLod(heights, p * 0.25, 0.0).r * 2.0; }
void main() {
    vec2 p = mix(mix(place[0], place[1], gl_TessCoord.x), mix(place[2], place[3], gl_TessCoord.x), gl_TessCoord.y);
    vec2 e = vec2(1.0 / 256.0, 0.0);
    world = vec3(p.x * 24.0 - 12.0, height(p), p.y * 12.0);
    n = vec3(height(p - e.xy) - height(p + e.xy), 0.15, height(p - e.yx) - height(p + e.yx));
    vec3 v = world - vec3(0.0, 4.5, -1.0);
    v.yz = mat2(0.8, -0.6, 0.6, 0.8) * v.yz;
    gl_Position = vec4(v.x * 1.125, -v.y * 2.0, v.z - 0.5, v.z);
}
