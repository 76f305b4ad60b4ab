#version 450
// A panorama from the middle of a ring of mirror balls, under a cube map.
layout(set = 0, binding = 0) uniform samplerCube sky;
layout(location = 0) in vec3 direction;
layout(location = 0) out vec4 color;

void main() {
    vec3 origin = vec3(0), ray = direction, tint = vec3(1);
    for (int bounce = 0; bounce < 3; bounce++) {
        float nearest = 1e9;
        vec3 centre;
        for (int i = 0; i < 5; i++) {
            float angle = radians(72.0 * i);
            vec3 c = 2.2 * vec3(sin(angle), 0, cos(angle));
            float along = dot(c - origin, ray);
            float inside = 1 - dot(c - origin, c - origin) + along * along;
            if (along > 0 && inside > 0 && along - sqrt(inside) < nearest) {
                nearest = along - sqrt(inside);
                centre = c;
            }
        }
        if (nearest == 1e9) break;
        origin += nearest * ray;
        ray = reflect(ray, normalize(origin - centre));
        tint *= 0.8 + 0.09 * vec3(centre.z, centre.x, -centre.z);
    }
    color = vec4(tint * textureLod(sky, ray, 0).rgb, 1);
}
