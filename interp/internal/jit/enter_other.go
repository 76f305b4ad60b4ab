//go:build !amd64 && !arm64

package jit

func enter(*ContextHeader, *FrameHeader, *byte) (uint32, *FrameHeader) {
	panic("jit: no back end for this CPU")
}
