#version 450
// Reads through one variable what it has just written through another, if both are the same buffer.
layout(binding = 0) coherent readonly buffer Source { uint word; } source;
layout(binding = 1) coherent buffer Sink { uint word, seen; } sink;
void main() {
    sink.word = source.word + 1;
    sink.seen = source.word;
}
