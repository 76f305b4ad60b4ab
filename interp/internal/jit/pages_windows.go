package jit

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

var flushInstructionCache = windows.NewLazySystemDLL("kernel32.dll").NewProc("FlushInstructionCache")

// mapExecutable copies text to pages that are writable, then executable, and never both.
func mapExecutable(text []byte) ([]byte, error) {
	size := uintptr(len(text))
	address, err := windows.VirtualAlloc(0, size, windows.MEM_COMMIT|windows.MEM_RESERVE, windows.PAGE_READWRITE)
	if err != nil {
		return nil, err
	}
	pages := unsafe.Slice(*(**byte)(unsafe.Pointer(&address)), size)
	copy(pages, text)
	var old uint32
	if err := windows.VirtualProtect(address, size, windows.PAGE_EXECUTE_READ, &old); err != nil {
		unmap(pages)
		return nil, err
	}
	if ok, _, err := flushInstructionCache.Call(uintptr(windows.CurrentProcess()), address, size); ok == 0 {
		unmap(pages)
		return nil, err
	}
	return pages, nil
}

func unmap(pages []byte) {
	_ = windows.VirtualFree(uintptr(unsafe.Pointer(&pages[0])), 0, windows.MEM_RELEASE)
}
