#version 450
// Inference: a 3 x 3 convolution from 32 channels to 32, in packs of four, with zeros round the image.
layout(local_size_x = 8, local_size_y = 8) in;
layout(set = 0, binding = 0) readonly buffer In { vec4 pixels[]; };
layout(set = 0, binding = 1) readonly buffer Weights { mat4 weights[]; };
layout(set = 0, binding = 2) writeonly buffer Out { vec4 result[]; };
const int side = 88, packs = 8;

void main() {
    ivec3 at = ivec3(gl_GlobalInvocationID);
    vec4 sum = vec4(0);
    for (int pack = 0; pack < packs; pack++) {
        for (int y = -1; y <= 1; y++) {
            for (int x = -1; x <= 1; x++) {
                ivec2 from = at.xy + ivec2(x, y);
                if (from.x < 0 || from.y < 0 || from.x >= side || from.y >= side) continue;
                sum += weights[(at.z * packs + pack) * 9 + y * 3 + x + 4] * pixels[(pack * side + from.y) * side + from.x];
            }
        }
    }
    result[(at.z * side + at.y) * side + at.x] = max(sum / 8, 0);
}
