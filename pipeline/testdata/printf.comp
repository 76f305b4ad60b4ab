#version 450
#extension GL_EXT_debug_printf : require
layout(local_size_x = 2) in;
void main() {
    debugPrintfEXT("square %u", gl_GlobalInvocationID.x * gl_GlobalInvocationID.x);
}
