void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 p = fragCoord / iResolution.xy;
    float surface = 0.4 + 0.08 * sin(12.0 * p.x + 3.0 * iTime);
    vec3 sky = mix(vec3(1.0, 0.8, 0.6), vec3(0.3, 0.5, 0.9), p.y);
    vec3 sea = vec3(0.0, 0.2, 0.4) + 0.5 * p.y;
    fragColor = vec4(p.y > surface ? sky : sea, 1.0);
}
