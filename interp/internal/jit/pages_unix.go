//go:build unix

package jit

import "golang.org/x/sys/unix"

// mapExecutable copies text to pages that are writable, then executable, and never both.
func mapExecutable(text []byte) ([]byte, error) {
	pages, err := unix.Mmap(-1, 0, len(text), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		return nil, err
	}
	copy(pages, text)
	if err := unix.Mprotect(pages, unix.PROT_READ|unix.PROT_EXEC); err != nil {
		unmap(pages)
		return nil, err
	}
	flush(pages)
	return pages, nil
}

func unmap(pages []byte) { _ = unix.Munmap(pages) }
