// Steps the wave equation. iChannel0 is this buffer, as the last frame left it.
void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    ivec2 here = ivec2(fragCoord);
    vec2 last = pond(iChannel0, here).rg;
    float around = pond(iChannel0, here + ivec2(1, 0)).r + pond(iChannel0, here - ivec2(1, 0)).r
                 + pond(iChannel0, here + ivec2(0, 1)).r + pond(iChannel0, here - ivec2(0, 1)).r;
    float height = 0.5 * around - last.g;
    if (iFrame == 0) { // a drop falls, below the middle
        height = last.r = 1.0 - smoothstep(0.0, 5.0, distance(fragCoord, vec2(0.5, 0.25) * iResolution.xy));
    }
    fragColor = vec4(height, last.r, 0.0, 0.0);
}
