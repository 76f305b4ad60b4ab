#version 450
struct Light { vec3 color; float power; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
layout(binding = 0) uniform sampler2D image;
layout(binding = 1) uniform Params { float gain; int unused; };

float square(float x) {
    float result = x * x;
    return result;
}

void brighten(inout Light light, float by) {
    light.power += square(by);
}

void main() {
    Light light = Light(vec3(1, 0.5, 0.25), 1);
    mat2 turn = mat2(uv, -uv.y, uv.x);
    float powers[3];
    for (int i = 0; i < 3; i++) {
        brighten(light, float(i + 1));
        powers[i] = light.power;
    }

    int sum = 0;
    for (int i = 10; i < 14; i++) sum += i;
    vec4 texel = textureLod(image, turn[0], 0);
    float root = sqrt(gain - powers[2]);
    color = vec4(light.color * root, texel.a + sum);
}
