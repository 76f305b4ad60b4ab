#version 450
struct Light { vec3 direction; vec3 color; };
layout(binding = 0) uniform Scene { Light light; };
layout(location = 1) in vec3 normal;
layout(location = 0) out vec4 color;

vec3 lambert(vec3 n, Light l) {
    return l.color * max(dot(normalize(n), -l.direction), 0);
}

float reinhard(float x) {
    return x / (1 + x);
}

void main() {
    vec3 lit = lambert(normal, light);
    color = vec4(reinhard(lit.r), reinhard(lit.g), reinhard(lit.b), 1);
}
