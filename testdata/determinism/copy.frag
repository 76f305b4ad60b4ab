#version 460
// Filters a texture, or gives the bits of an integer one.
layout(constant_id = 0) const int PART = 0;
layout(binding = 0) uniform sampler2D floats;
layout(binding = 1) uniform usampler2D unsigneds;
layout(binding = 2) uniform isampler2D signeds;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
  if (PART == 0) color = texture(floats, uv);
  else if (PART == 1) color = uintBitsToFloat(texture(unsigneds, uv));
  else color = intBitsToFloat(texture(signeds, uv));
}
