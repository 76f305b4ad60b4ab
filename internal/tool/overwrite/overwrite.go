// Package overwrite keeps a slip on the command line from destroying a user's work.
//
// The usual slip is a forgotten name: in "--junit *.amber", the first script becomes the report.
package overwrite

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spvrun/spvrun/internal/base/atomicfile"
	"github.com/spvrun/spvrun/internal/base/textfile"
	"github.com/spvrun/spvrun/spirv"
)

// sourceExtensions are those of scripts, shaders and models, none of which is ever a result.
var sourceExtensions = strings.Fields(`.amber .spv .spvasm .glsl .vert .frag .comp .geom .tesc .tese .vs .fs
	.hlsl .hlsli .fx .wgsl .slang .h .obj .gltf .glb`)

// sourceOpenings are how such files begin, under whatever name.
var sourceOpenings = []string{"#!amber", "#version", "; SPIR-V", "OpCapability"}

// Check returns an error, before any work is done, if output cannot be written or must not be:
// because it is one of the inputs, or holds a script, a shader or a model.
func Check(output string, inputs ...string) error {
	if err := atomicfile.Check(output); err != nil {
		return err
	}
	old, err := os.Stat(output)
	if err != nil || !old.Mode().IsRegular() || old.Size() == 0 {
		return nil // there is nothing to lose
	}
	if IsAmong(output, inputs) {
		return fmt.Errorf("will not write over %s, which is an input; give the output a name of its own", output)
	}
	if isSource(output) {
		return fmt.Errorf("will not write over %s, which is a script, shader or model; "+
			"give the output a name of its own", output)
	}
	return nil
}

// IsAmong reports whether a path leads to the same file as one of others.
func IsAmong(path string, others []string) bool {
	file, err := os.Stat(path)
	return err == nil && slices.ContainsFunc(others, func(other string) bool {
		info, err := os.Stat(other)
		return err == nil && os.SameFile(file, info)
	})
}

func isSource(path string) bool {
	target, _ := filepath.EvalSymlinks(path) // without it, the path's own name has to do
	for _, name := range []string{path, target} {
		if slices.Contains(sourceExtensions, strings.ToLower(filepath.Ext(name))) {
			return true
		}
	}
	head := Head(path)
	return spirv.IsBinary(head) || slices.ContainsFunc(sourceOpenings, func(opening string) bool {
		return bytes.HasPrefix(bytes.TrimSpace(head), []byte(opening))
	})
}

// Head returns the start of a regular file, without a byte-order mark, or nothing if there is no such file.
func Head(path string) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()                                  // nothing was written
	head, _ := io.ReadAll(io.LimitReader(textfile.NewReader(file), 256)) // what was read is enough
	return head
}
