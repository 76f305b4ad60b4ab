//go:build !amd64 && !arm64

package native

func enter(*ContextHeader, *FrameHeader, *byte) uint32 { panic("native: no back end for this CPU") }
