//go:build !unix

package interp

import (
	"slices"
	"testing"
)

func guardedMemory(*testing.T) func(content []byte, atEnd bool) []byte {
	return func(content []byte, _ bool) []byte { return slices.Clone(content) }
}
