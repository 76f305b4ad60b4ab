//go:build linux && !race

package mesh

import (
	"syscall"
	"testing"

	"github.com/spvrun/spvrun/internal/base/memlimit"
)

func TestAMeshPastTheMemoryAllowedIsAnError(t *testing.T) {
	const allowed = 1 << 30
	var old syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_DATA, &old); err != nil {
		t.Fatal(err)
	}
	if err := syscall.Setrlimit(syscall.RLIMIT_DATA, &syscall.Rlimit{Cur: allowed, Max: old.Max}); err != nil {
		t.Skip(err)
	}
	defer func() { _ = syscall.Setrlimit(syscall.RLIMIT_DATA, &old) }() // a soft limit can always go back
	if memlimit.Check(allowed) == nil {
		t.Skip("this system does not enforce the limit")
	}
	// Accessors without a buffer view are zeros, so a few bytes can ask for 60 million vertices.
	for _, primitive := range []string{`"mode":0`, `"indices":1`} {
		_, err := parse(`{"asset":{"version":"2.0"},"meshes":[{"primitives":[{"attributes":{"POSITION":0},` +
			primitive + `}]}],"accessors":[{"componentType":5126,"count":6e7,"type":"VEC3"},` +
			`{"componentType":5121,"count":3,"type":"SCALAR"}]}`)
		wantError(t, err, "out of memory")
	}
}
