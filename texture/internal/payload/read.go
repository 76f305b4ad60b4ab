package payload

import (
	"fmt"
	"io"
	"os"

	"github.com/spvrun/spvrun/internal/base/memlimit"
	"github.com/spvrun/spvrun/internal/base/workers"
	"github.com/spvrun/spvrun/internal/image/layout"
)

var errTooLarge = fmt.Errorf("the file is over the limit of %d bytes", layout.MaxBytes)

// ReadFile reads a large file on all cores, into memory that an image's levels can keep.
func ReadFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // nothing was written
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return readStream(file)
	case info.Size() > layout.MaxBytes:
		return nil, errTooLarge
	}
	if err := memlimit.Check(info.Size()); err != nil {
		return nil, err
	}
	const piece = 4 << 20
	data := layout.Alloc(int(info.Size()))
	return data, workers.Each(len(data)/piece+1, func(_ *struct{}, i int) error {
		rest := data[i*piece:]
		_, err := file.ReadAt(rest[:min(piece, len(rest))], int64(i*piece))
		return err
	})
}

// readStream reads a pipe or a device, which may never end. No image begins with a long run of zeros.
func readStream(r io.Reader) ([]byte, error) {
	const head = 64
	data, err := io.ReadAll(io.LimitReader(r, head))
	if err != nil || len(data) < head || [head]byte(data) == [head]byte{} {
		return data, err
	}
	rest, err := io.ReadAll(io.LimitReader(r, layout.MaxBytes))
	if len(rest) > layout.MaxBytes-head {
		return nil, errTooLarge
	}
	return append(data, rest...), err
}
