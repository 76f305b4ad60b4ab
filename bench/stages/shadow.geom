#version 450
// Sends each triangle to all six faces, and leaves it to clipping to drop those that miss.
layout(triangles) in;
layout(triangle_strip, max_vertices = 18) out;
layout(location = 0) out vec3 fromLight;
const mat3 faces[6] = {
    mat3(0, 0, 1, 0, -1, 0, -1, 0, 0), mat3(0, 0, -1, 0, -1, 0, 1, 0, 0),
    mat3(1, 0, 0, 0, 0, 1, 0, 1, 0), mat3(1, 0, 0, 0, 0, -1, 0, -1, 0),
    mat3(1, 0, 0, 0, -1, 0, 0, 0, 1), mat3(-1, 0, 0, 0, -1, 0, 0, 0, -1),
};
void main() {
    for (int face = 0; face < 6; face++) {
        for (int i = 0; i < 3; i++) {
            gl_Layer = face;
            fromLight = gl_in[i].gl_Position.xyz;
            vec3 v = faces[face] * fromLight;
            gl_Position = vec4(v.xy, v.z - 0.1, v.z);
            EmitVertex();
        }
        EndPrimitive();
    }
}
