#version 460
// Each CASE has a bug if BUG is set. Build with: glslang -V -g --target-env vulkan1.2 bugs.frag -o bugs.frag.spv
#extension GL_EXT_demote_to_helper_invocation : require
layout(constant_id = 0) const int CASE = 0;
layout(constant_id = 1) const bool BUG = false;
layout(binding = 0) uniform sampler2D picture;
layout(location = 0) out vec4 color;

void main() {
    vec2 p = gl_FragCoord.xy;
    float edge = BUG ? 1.0 : 2.0;
    color = vec4(0.0);
    switch (CASE) {
    case 0: if (p.x < edge) color.x = dFdx(p.y); break;
    case 1: if (p.y < edge) color = texture(picture, p / 4.0); break;
    case 2: color.x = log(edge + 1.0 - p.x) + dFdx(p.x); break;
    case 3: color.x = sqrt(p.x - 1.0); if (!BUG && p.x < 1.0) demote; break;
    case 4: color.x = dFdx(sqrt(p.x - 2.0 + edge)); color.x = p.x < 1.0 ? 0.0 : color.x; break;
    }
}
