//go:build unix

package guarded

import (
	"os"
	"testing"

	"golang.org/x/sys/unix"
)

// Bytes returns n zero bytes that last until the test ends. A page that cannot be touched lies right
// behind them if atEnd is set, and otherwise right in front.
func Bytes(t testing.TB, n int, atEnd bool) []byte {
	page := os.Getpagesize()
	size := (n/page + 1) * page
	pages, err := unix.Mmap(-1, 0, size+2*page, unix.PROT_NONE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = unix.Munmap(pages) })
	middle := pages[page : page+size]
	if err := unix.Mprotect(middle, unix.PROT_READ|unix.PROT_WRITE); err != nil {
		t.Fatal(err)
	}
	if atEnd {
		middle = middle[size-n:]
	}
	return middle[:n:n]
}
