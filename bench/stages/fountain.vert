#version 450
// One step of a particle: gravity, a swirl and a floor. An old one starts again at the nozzle.
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 velocity;
layout(location = 2) in vec2 ageAndSeed;
layout(location = 0, xfb_buffer = 0, xfb_offset = 0) out vec3 nextPosition;
layout(location = 1, xfb_buffer = 0, xfb_offset = 12) out vec3 nextVelocity;
layout(location = 2, xfb_buffer = 0, xfb_offset = 24) out vec2 nextAgeAndSeed;
const float dt = 1.0 / 60.0;
void main() {
    float age = ageAndSeed.x + dt, seed = ageAndSeed.y;
    nextVelocity = velocity + dt * (vec3(0.0, -9.8, 0.0) + 2.0 * sin(3.0 * position.zxy));
    nextPosition = position + dt * velocity;
    if (position.y < -0.95) nextVelocity.y = 0.5 * abs(nextVelocity.y);
    if (ageAndSeed.x > 0.98) {
        age = -1.0;
        nextPosition = vec3(0.0, -0.9, 0.0);
        nextVelocity = vec3(cos(3.14 * seed), 5.0, sin(3.14 * seed));
    }
    nextAgeAndSeed = vec2(age, seed);
    gl_Position = vec4(nextPosition.x * 1.5, -nextPosition.y * 2.0, 1.0, 3.0 + nextPosition.z);
    gl_PointSize = 1.0;
}
