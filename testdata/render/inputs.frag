#version 460
#extension GL_EXT_fragment_shader_barycentric : require
layout(push_constant) uniform Push { int which; };
layout(location = 0) in vec4 smoothColor;
layout(location = 1) flat in vec4 flatColor;
layout(location = 2) noperspective in vec4 linearColor;
layout(location = 3) centroid in vec4 centroidColor;
layout(location = 4) flat in ivec4 ids;
layout(location = 0) out vec4 result;
void main() {
    vec4 all[] = {
        smoothColor, flatColor, linearColor, centroidColor, vec4(ids), gl_FragCoord,
        vec4(gl_BaryCoordEXT, 1), vec4(gl_BaryCoordNoPerspEXT, 1),
        interpolateAtOffset(smoothColor, vec2(0.25, -0.375)), interpolateAtSample(smoothColor, 1),
        vec4(gl_PrimitiveID, gl_FrontFacing, gl_SampleMaskIn[0], 1), vec4(gl_PointCoord, 0, 1), dFdx(linearColor),
    };
    result = all[which];
}
