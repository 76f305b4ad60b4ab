package imagediff_test

import (
	"bytes"
	"encoding/binary"
	"math"
	"strings"
	"testing"

	"github.com/spvrun/spvrun/internal/tool/imagediff"
	"github.com/spvrun/spvrun/texture"
)

func fromBytes(t *testing.T, format texture.Format, shape texture.Shape, data ...byte) *texture.Texture {
	t.Helper()
	tex, err := texture.New(format, shape)
	if err == nil {
		err = tex.SetBytes(tex.Shape().Levels-1, data)
	}
	if err != nil {
		t.Fatal(err)
	}
	return tex
}

func compare(t *testing.T, a, b *texture.Texture, opts imagediff.Options) *imagediff.Result {
	t.Helper()
	result, err := imagediff.Compare(a, b, opts)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestReportAndPicture(t *testing.T) {
	shape := texture.Shape{Width: 2, Height: 2}
	a, b := fromBytes(t, texture.R8, shape, 120, 10, 20, 30), fromBytes(t, texture.R8, shape, 120, 13, 22, 41)
	result := compare(t, a, b, imagediff.Options{Tolerance: 2})
	const want = `2 of 4 pixels differ (50%) beyond the tolerance, and 1 within it
largest difference: 11/255 at (1, 1), (30, 0, 0, 255) against (41, 0, 0, 255)
mean difference:    1/255
first difference:   (1, 0), (10, 0, 0, 255) against (13, 0, 0, 255)
all lie within:     (1, 0) to (1, 1)`
	if result.String() != want {
		t.Errorf("got\n%v\nwant\n%s", result, want)
	}
	picture, err := result.Picture()
	if want := []byte{
		10, 10, 10, 255, 255, 0, 0, 255, 255, 208, 0, 255, 255, 0, 0, 255,
	}; !bytes.Equal(picture.Bytes(0), want) {
		t.Errorf("the picture is %v (%v), want %v", picture.Bytes(0), err, want)
	}
}

func TestVerdicts(t *testing.T) {
	one := texture.Shape{Width: 1}
	float := func(x float64) *texture.Texture {
		bits := math.Float32bits(float32(x))
		return fromBytes(t, texture.R32F, one, byte(bits), byte(bits>>8), byte(bits>>16), byte(bits>>24))
	}
	const r64UInt, r64SInt texture.Format = 110, 111 // as VkFormat numbers them
	long := func(format texture.Format, bits uint64) *texture.Texture {
		return fromBytes(t, format, one, binary.LittleEndian.AppendUint64(nil, bits)...)
	}
	grey := func(n byte) *texture.Texture { return fromBytes(t, texture.R8, one, n) }
	tests := []struct {
		name  string
		a, b  *texture.Texture
		opts  imagediff.Options
		match bool
	}{
		{"sRGB and its PNG", fromBytes(t, texture.SBGRA8, one, 3, 2, 1, 4), fromBytes(t, texture.RGBA8, one, 1, 2, 3, 4),
			imagediff.Options{}, true},
		{"depth and its PNG", fromBytes(t, texture.D16, one, 1, 2),
			fromBytes(t, texture.RGBA16, one, 1, 2, 1, 2, 1, 2, 255, 255), imagediff.Options{}, true},
		{"by value", grey(51), float(0.2), imagediff.Options{}, true},
		{"in 255ths", grey(0), grey(3), imagediff.Options{Tolerance: 3}, true},
		{"just past it", grey(0), grey(3), imagediff.Options{Tolerance: 2.99}, false},
		{"255ths below 1 too", grey(26), grey(230), imagediff.Options{Tolerance: 0.9}, false},
		{"255ths of 16 bits", grey(200), fromBytes(t, texture.R16, one, 203, 203), imagediff.Options{Tolerance: 3}, true},
		{"stencil", fromBytes(t, texture.D24S8, one, 1, 9, 9, 9), fromBytes(t, texture.D24S8, one, 2, 9, 9, 9),
			imagediff.Options{}, false},
		{"allowed pixels", grey(0), grey(3), imagediff.Options{MaxPixels: 1}, true},
		{"floats have no steps", float(10), float(12), imagediff.Options{Tolerance: 2}, true},
		{"relative", float(1000), float(1001), imagediff.Options{Relative: 1e-3}, true},
		{"two NaNs", float(math.NaN()), fromBytes(t, texture.R16F, one, 1, 0xfe), imagediff.Options{}, true},
		{"one NaN", float(math.NaN()), float(0), imagediff.Options{Tolerance: 1e30}, false},
		{"infinity", float(math.Inf(1)), float(1), imagediff.Options{Relative: 1}, false},
		{"the last bit of an integer", fromBytes(t, texture.R32UI, one, 0, 0, 0, 255),
			fromBytes(t, texture.R32UI, one, 1, 0, 0, 255), imagediff.Options{}, false},
		{"the last bit of 64", long(r64UInt, math.MaxUint64), long(r64UInt, math.MaxUint64-1), imagediff.Options{}, false},
		{"the same, signed", long(r64SInt, 1<<63), long(r64SInt, 1<<63+1), imagediff.Options{}, false},
		{"neighbours that round apart", long(r64UInt, 1<<63+1024), long(r64UInt, 1<<63+1025),
			imagediff.Options{Tolerance: 1}, true},
	}
	for _, tt := range tests {
		if result := compare(t, tt.a, tt.b, tt.opts); result.Match() != tt.match {
			t.Errorf("%s: match is %v:\n%v", tt.name, result.Match(), result)
		}
	}
}

func TestLevelsAndShapes(t *testing.T) {
	shape := texture.Shape{Width: 2, Layers: 2, Levels: 2}
	a := fromBytes(t, texture.R8, shape, 0, 0)
	got := compare(t, a, fromBytes(t, texture.R8, shape, 0, 1), imagediff.Options{}).First.String()
	if !strings.HasPrefix(got, "(0, 0) layer 1 level 1,") {
		t.Errorf("the first difference is at %s", got)
	}
	_, err := imagediff.Compare(a, fromBytes(t, texture.R8, texture.Shape{Width: 1}, 0), imagediff.Options{})
	if err == nil || !strings.HasSuffix(err.Error(), "2x1 2D array, 2 layers, 2 levels against 1x1 2D") {
		t.Errorf("other shapes give %v", err)
	}
}
