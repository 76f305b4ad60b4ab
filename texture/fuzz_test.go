package texture_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spvrun/spvrun/internal/base/workers"
	"github.com/spvrun/spvrun/texture"
)

// fuzzFiles mutates the test files that start with magic. What loads must survive a trip through KTX 2.
func fuzzFiles(f *testing.F, magic string) {
	seeds := goodFiles()
	for _, wrong := range append(wrongKTX(), wrongDDS()...) {
		seeds = append(seeds, fileCase{file: wrong.file})
	}
	for _, path := range must(filepath.Glob("testdata/pattern*"))(f) {
		seeds = append(seeds, fileCase{file: must(os.ReadFile(path))(f)})
	}
	found := false
	for _, seed := range seeds {
		if rest, ok := bytes.CutPrefix(seed.file, []byte(magic)); ok {
			f.Add(rest)
			found = true
		}
	}
	if !found {
		f.Fatalf("no test file starts with %q", magic)
	}
	f.Fuzz(func(t *testing.T, rest []byte) {
		tex, err := texture.Decode(append([]byte(magic), rest...), texture.Options{})
		if err != nil {
			if _, panicked := errors.AsType[*workers.PanicError](err); panicked {
				t.Fatal(err)
			}
			return
		}
		parts, err := tex.Encode(".ktx2")
		if err != nil && strings.Contains(err.Error(), "KTX 2 prohibits") {
			return
		}
		back := must(texture.Decode(bytes.Join(must(parts, err)(t), nil), texture.Options{}))(t)
		if back.Shape() != tex.Shape() || !bytes.Equal(back.Bytes(0), tex.Bytes(0)) {
			t.Fatalf("%v came back as %v, or with other texels", tex, back)
		}
	})
}

func FuzzKTX1(f *testing.F)     { fuzzFiles(f, "\xabKTX 11\xbb\r\n\x1a\n") }
func FuzzKTX2(f *testing.F)     { fuzzFiles(f, "\xabKTX 20\xbb\r\n\x1a\n") }
func FuzzDDS(f *testing.F)      { fuzzFiles(f, "DDS ") }
func FuzzEXR(f *testing.F)      { fuzzFiles(f, "v/1\x01") }
func FuzzRadiance(f *testing.F) { fuzzFiles(f, "#?") }
func FuzzPNG(f *testing.F)      { fuzzFiles(f, "\x89PNG\r\n\x1a\n") }
func FuzzJPEG(f *testing.F)     { fuzzFiles(f, "\xff\xd8\xff") }
func FuzzWebP(f *testing.F)     { fuzzFiles(f, "RIFF") }
func FuzzBMP(f *testing.F)      { fuzzFiles(f, "BM") }
func FuzzTIFF(f *testing.F)     { fuzzFiles(f, "II*\x00") }
