#version 450
layout(location = 0) in vec3 position;
void main() { gl_Position = vec4(position - vec3(0.1, 0.0, 0.3), 1.0); } // from the light
