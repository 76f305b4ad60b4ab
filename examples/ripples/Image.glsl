// Lights the pond in iChannel0 by its slope.
void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    ivec2 here = ivec2(fragCoord);
    float slope = pond(iChannel0, here + ivec2(0, 1)).r - pond(iChannel0, here - ivec2(0, 1)).r;
    fragColor = vec4(vec3(0.2, 0.4, 0.6) + 4.0 * slope, 1.0);
}
