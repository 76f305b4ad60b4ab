// The pond is a texture: red is the water's height now, and green what it was a frame ago.
vec4 pond(sampler2D state, ivec2 texel) {
    return texelFetch(state, clamp(texel, ivec2(0), textureSize(state, 0) - 1), 0);
}
