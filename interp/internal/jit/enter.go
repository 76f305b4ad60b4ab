//go:build amd64 || arm64

package jit

// enter calls the address at the start of the frame.
//
//go:noescape
func enter(context *ContextHeader, frame *FrameHeader, pool *byte) uint32
