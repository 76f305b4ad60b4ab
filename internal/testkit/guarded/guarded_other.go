//go:build !unix

package guarded

import "testing"

// Bytes returns n zero bytes. On this platform nothing guards them.
func Bytes(_ testing.TB, n int, _ bool) []byte { return make([]byte, n) }
