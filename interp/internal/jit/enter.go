//go:build amd64 || arm64

package jit

// enter calls the address at the start of the frame. It returns with the frame in which the code has exited.
//
//go:noescape
func enter(context *ContextHeader, frame *FrameHeader, pool *byte) (reason uint32, last *FrameHeader)
