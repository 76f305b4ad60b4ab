//go:build cgo

package main

import (
	"os"
	"syscall"
)

const arenaLimit = "MALLOC_ARENA_MAX"

// Under ulimit -v the command starts again with one malloc arena. The flag parser's import of net links the
// C library, which otherwise reserves 64 MiB for each thread, until there is no room for the next one.
func init() {
	var space syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_AS, &space) != nil || !needsOneArena(space.Cur) {
		return
	}
	if self, err := os.Executable(); err == nil {
		_ = syscall.Exec(self, os.Args, append(os.Environ(), arenaLimit+"=1")) // if it fails, go on as before
	}
}

func needsOneArena(addressSpace uint64) bool {
	const ample = 64 << 30
	_, chosen := os.LookupEnv(arenaLimit)
	return addressSpace < ample && !chosen
}
