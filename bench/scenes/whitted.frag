#version 450
// Reflection and refraction, with the rays still to be traced on a stack in a local array.
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
struct Ray { vec3 origin, dir, weight; int depth; };
const vec4 SPHERES[6] = vec4[](vec4(0, -101, 0, 100), vec4(0, 0, 0, 1), vec4(2.2, 0, 0, 1), vec4(-2.2, 0, 0, 1),
                               vec4(1, -0.5, 2, 0.5), vec4(-1, -0.5, 2, 0.5));

int nearest(Ray ray, out float t) {
    int found = -1;
    t = 1e9;
    for (int i = 0; i < SPHERES.length(); i++) {
        vec3 to = ray.origin - SPHERES[i].xyz;
        float b = dot(to, ray.dir), h = b * b - dot(to, to) + SPHERES[i].w * SPHERES[i].w;
        if (h > 0.0) {
            float root = sqrt(h), along = -b - root < 0.01 ? -b + root : -b - root;
            if (along > 0.01 && along < t) { t = along; found = i; }
        }
    }
    return found;
}
void main() {
    Ray stack[8];
    int top = 0;
    stack[top++] = Ray(vec3(0, 1, 6), normalize(vec3(uv.x * 1.6 - 0.8, 0.3 - uv.y * 0.9, -1)), vec3(1, 0.9, 0.8), 0);
    vec3 sum = vec3(0);
    while (top > 0) {
        Ray ray = stack[--top];
        float t;
        int hit = nearest(ray, t);
        if (hit < 0) {
            sum += ray.weight * (0.6 + 0.4 * ray.dir.y);
            continue;
        }
        vec3 p = ray.origin + t * ray.dir, n = normalize(p - SPHERES[hit].xyz);
        sum += ray.weight * 0.3 * max(n.y, 0.0);
        if (ray.depth < 3 && hit > 0) {
            stack[top++] = Ray(p, reflect(ray.dir, n), ray.weight * 0.3, ray.depth + 1);
            vec3 through = refract(ray.dir, faceforward(n, ray.dir, n), dot(n, ray.dir) < 0.0 ? 0.66 : 1.5);
            if (through != vec3(0)) stack[top++] = Ray(p, through, ray.weight * 0.5, ray.depth + 1);
        }
    }
    color = vec4(sum, 1.0);
}
