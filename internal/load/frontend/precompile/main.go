// Command precompile writes FILE.spv beside each shader source under the given folders, so that tests and
// examples run without a compiler.
package main

import (
	"context"
	"io/fs"
	"log"
	"os"
	"path/filepath"

	"github.com/spvrun/spvrun/internal/base/atomicfile"
	"github.com/spvrun/spvrun/internal/load/frontend"
)

func main() {
	for _, folder := range os.Args[1:] {
		if err := filepath.WalkDir(folder, precompile); err != nil {
			log.Fatal(err)
		}
	}
}

func precompile(path string, _ fs.DirEntry, err error) error {
	if _, err := os.Stat(filepath.Join(path, "Image.glsl")); err == nil {
		return fs.SkipDir // the passes of a toy run only from source
	}
	language, isSource := frontend.LanguageOf(path)
	if err != nil || !isSource {
		return err
	}
	source, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	options := frontend.Options{Debug: true, KeepFunctions: true}
	module, err := frontend.Compile(context.Background(), path, source, language, options)
	if err != nil {
		return err
	}
	return atomicfile.Write(path+".spv", module)
}
