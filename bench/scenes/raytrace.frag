#version 450
// A ray tracer with a local array of spheres, shadow rays and three bounces.
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
struct Sphere { vec3 centre; float radius; vec3 albedo; float mirror; };
struct Hit { float t; int index; };
const int COUNT = 10;
Sphere spheres[COUNT];

Hit trace(vec3 origin, vec3 dir) {
    Hit hit = Hit(1e9, -1);
    for (int i = 0; i < COUNT; i++) {
        vec3 to = origin - spheres[i].centre;
        float b = dot(to, dir), h = b * b - dot(to, to) + spheres[i].radius * spheres[i].radius;
        if (h < 0.0) continue;
        float t = -b - sqrt(h);
        if (t > 0.01 && t < hit.t) hit = Hit(t, i);
    }
    return hit;
}
void main() {
    spheres[0] = Sphere(vec3(0, -30, 0), 30.0, vec3(0.7), 0.2);
    for (int i = 1; i < COUNT; i++) {
        float a = float(i) * 0.7;
        spheres[i] = Sphere(vec3(2.6 * cos(a), 0.55, 2.6 * sin(a)), 0.5 + 0.02 * float(i), 0.55 + 0.4 * cos(a + vec3(0, 2, 4)), 0.5);
    }
    vec3 origin = vec3(0, 2.2, 6.5), dir = normalize(vec3((uv.x - 0.5) * 1.42, 0.1 - uv.y * 0.8, -1.0));
    vec3 sun = vec3(0.48, 0.6, 0.64), sum = vec3(0), weight = vec3(1);
    for (int bounce = 0; bounce < 3; bounce++) {
        Hit hit = trace(origin, dir);
        if (hit.index < 0) {
            sum += weight * mix(vec3(0.9), vec3(0.3, 0.5, 0.9), clamp(dir.y * 2.0, 0.0, 1.0));
            break;
        }
        Sphere s = spheres[hit.index];
        origin += dir * hit.t;
        vec3 n = normalize(origin - s.centre);
        float lit = trace(origin, sun).index < 0 ? max(dot(n, sun), 0.0) : 0.0;
        sum += weight * (1.0 - s.mirror) * s.albedo * (0.1 + lit);
        weight *= s.mirror;
        dir = reflect(dir, n);
    }
    color = vec4(sqrt(sum), 1.0);
}
