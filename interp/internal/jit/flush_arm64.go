//go:build unix

package jit

import "runtime"

func cacheType() uint64

//go:noescape
func flushLines(text []byte, dataLine, codeLine int)

// flush makes instruction fetches on all cores see text, which starts on a page.
func flush(text []byte) {
	dataLine, codeLine := 64, 64
	if runtime.GOOS != "darwin" && runtime.GOOS != "ios" { // there, a program may not read the cache's type
		info := cacheType()
		dataLine, codeLine = 4<<(info>>16&15), 4<<(info&15)
	}
	flushLines(text, dataLine, codeLine)
}
