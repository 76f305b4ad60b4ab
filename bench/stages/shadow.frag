#version 450
layout(location = 0) in vec3 fromLight;
void main() { gl_FragDepth = length(fromLight) / 8.0; }
