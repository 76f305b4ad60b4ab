package spvtest

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spvrun/spvrun/internal/base/atomicfile"
	"github.com/spvrun/spvrun/internal/tool/imagediff"
	"github.com/spvrun/spvrun/texture"
)

var update = flag.Bool("update", false, "write golden images in place of comparing with them")

// A Tolerance says which differences from a golden image to accept.
type Tolerance struct {
	// Channel is how far a channel may be off. It counts 255ths in a PNG or any other normalized format.
	Channel float64
	// Relative allows, on top of that, this share of the larger magnitude.
	Relative float64
	// Pixels is how many pixels may be further off.
	Pixels int
}

// Golden compares a texture with a PNG, KTX 2 or OpenEXR file, exactly. A PNG holds 8 or 16 bits a channel,
// so floats are compared as it would round them; KTX 2 keeps every bit. A value that the file would clamp,
// such as 2 or NaN in a PNG, fails the test.
//
// A mismatch fails the test, and writes NAME.actual.EXT and NAME.diff.png beside the golden file, which
// changes only under go test -update.
func Golden(t testing.TB, got *texture.Texture, path string) {
	t.Helper()
	GoldenWithin(t, got, path, Tolerance{})
}

// GoldenWithin is [Golden] with a tolerance, for images that another renderer made.
func GoldenWithin(t testing.TB, got *texture.Texture, path string, tolerance Tolerance) {
	t.Helper()
	parts, err := got.Encode(path)
	if err != nil {
		t.Fatalf("%s: %v", path, err)
	}
	if err := imagediff.CheckStorable(got, path); err != nil {
		t.Error(fmt.Errorf("%s: %w\nuse a .ktx2 golden, or Convert the texture if clamping is what you want",
			path, err))
		return
	}
	g := golden{path, bytes.Join(parts, nil)}
	err = g.compare(tolerance)
	if err != nil && *update {
		err = g.write()
		if err == nil {
			t.Logf("wrote %s", path)
		}
	}
	if err != nil {
		t.Error(err)
		return
	}
	for _, stale := range []string{g.actualPath(), g.diffPath()} {
		_ = os.Remove(stale) // there is usually none
	}
}

// A golden is the path of an expected image, and the file that the test would put there.
type golden struct {
	path   string
	actual []byte
}

func (g golden) stem() string       { return strings.TrimSuffix(g.path, filepath.Ext(g.path)) }
func (g golden) actualPath() string { return g.stem() + ".actual" + filepath.Ext(g.path) }
func (g golden) diffPath() string   { return g.stem() + ".diff.png" }

func (g golden) write() error {
	if err := os.MkdirAll(filepath.Dir(g.path), 0o777); err != nil {
		return err
	}
	return atomicfile.Write(g.path, g.actual)
}

func (g golden) compare(tolerance Tolerance) error {
	expected, err := os.ReadFile(g.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("there is no golden image %s; write it with go test -update", g.path)
	case err != nil || bytes.Equal(expected, g.actual):
		return err
	}
	result, err := g.difference(expected, tolerance)
	if err == nil && result.Match() {
		return nil
	}
	saved := atomicfile.Write(g.actualPath(), g.actual)
	if err != nil {
		return errors.Join(fmt.Errorf("%s: %w\nsee %s, and accept it with go test -update",
			g.path, err, g.actualPath()), saved)
	}
	picture, err := result.Picture()
	if err == nil {
		err = picture.Save(g.diffPath())
	}
	return errors.Join(fmt.Errorf(
		"%s (golden, then actual): %s\nsee %s and %s, and accept the change with go test -update",
		g.path, strings.TrimSpace(result.String()), g.actualPath(), g.diffPath()), saved, err)
}

func (g golden) difference(expected []byte, tolerance Tolerance) (*imagediff.Result, error) {
	want, err := texture.Decode(expected, texture.Options{})
	if err != nil {
		return nil, err
	}
	got, err := texture.Decode(g.actual, texture.Options{})
	if err != nil {
		return nil, err
	}
	return imagediff.Compare(want, got, imagediff.Options{
		Tolerance: tolerance.Channel, Relative: tolerance.Relative, MaxPixels: tolerance.Pixels,
	})
}
