#version 450
layout(binding = 0) buffer State { uint n; };
void main() {
    while (n != 1) n += 2;
}
