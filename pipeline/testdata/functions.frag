#version 450
struct Ray { vec3 origin, dir; };
layout(binding = 0) uniform Settings { float scale; };
vec3 along(Ray r, float t) { return r.origin + t * r.dir; }
bool split(int n, out int half_, inout mat2 m) { half_ = n / 2; m = transpose(m); return n % 2 == 0; }
float twice(float x) { return 2 * x; }
double twice(double x) { return 2 * x; }
float scaled(float x) { return scale * x; }
void main() {}
