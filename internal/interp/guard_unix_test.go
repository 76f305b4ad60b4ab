//go:build unix

package interp

import (
	"os"
	"testing"

	"golang.org/x/sys/unix"
)

// guardedMemory returns a function that copies up to a page of content next to a page that cannot be touched.
func guardedMemory(t *testing.T) func(content []byte, atEnd bool) []byte {
	page := os.Getpagesize()
	pages, err := unix.Mmap(-1, 0, 3*page, unix.PROT_NONE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = unix.Munmap(pages) })
	middle := pages[page : 2*page]
	if err := unix.Mprotect(middle, unix.PROT_READ|unix.PROT_WRITE); err != nil {
		t.Fatal(err)
	}
	return func(content []byte, atEnd bool) []byte {
		return append(middle[pick(atEnd, page-len(content), 0):][:0], content...)
	}
}
