package main

import (
	"bytes"
	"encoding/binary"
	"encoding/xml"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spvrun/spvrun/texture"
)

func TestScenesNameWhatExists(t *testing.T) {
	var scenes []scene
	for _, dir := range []string{"scenes", "ordered", "kernels", "stages"} {
		more, err := readScenes(dir)
		if err != nil || len(more) == 0 {
			t.Fatalf("read %d scenes from %s: %v", len(more), dir, err)
		}
		scenes = append(scenes, more...)
	}
	for _, sc := range scenes {
		for _, flag := range sc.flags {
			if _, name, ok := strings.Cut(flag, "@"); ok && assets[name] == nil {
				t.Errorf("%s: there is no asset %s", sc.name, name)
			}
			if _, err := os.Stat(filepath.Join(sc.dir, flag)); isShader(flag) && err != nil {
				t.Errorf("%s: %v", sc.name, err)
			}
		}
	}
}

func TestPageHasAPlaceForEachSection(t *testing.T) {
	page, err := os.ReadFile(filepath.Join("..", pagePath))
	if err != nil {
		t.Fatal(err)
	}
	for _, part := range sections {
		text, err := fillIn(string(page), map[string]string{part.name: "new figures"})
		if err != nil || !strings.Contains(text, "new figures") {
			t.Errorf("section %s was not filled in: %v", part.name, err)
		}
	}
}

func TestFillIn(t *testing.T) {
	const page = "a\n<!-- bench:x -->\nold\n<!-- bench:end -->\nb\n<!-- bench:y -->kept<!-- bench:end -->"
	const want = "a\n<!-- bench:x -->\n\nnew\n\n<!-- bench:end -->\nb\n<!-- bench:y -->kept<!-- bench:end -->"
	report := map[string]string{"x": "new\n", "z": "has no place"}
	if got, err := fillIn(page, report); got != want || err != nil {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
	if _, err := fillIn(strings.Replace(page, "<!-- bench:end -->", "", 1), report); err == nil {
		t.Error("a section with no end swallowed the next one")
	}
}

func TestAgrees(t *testing.T) {
	float := func(x float64) []byte { return binary.LittleEndian.AppendUint32(nil, math.Float32bits(float32(x))) }
	for _, tt := range []struct {
		name    string
		kind    kind
		ours    []byte
		drivers [][]byte
		want    bool
	}{
		{"equal words", words, []byte{1, 2}, [][]byte{{1, 2}}, true},
		{"other words", words, []byte{1, 3}, [][]byte{{1, 2}}, false},
		{"another length", words, []byte{1}, [][]byte{{1, 2}, {1, 2, 3}}, false},
		{"rounding", floats, float(1.00001), [][]byte{float(1)}, true},
		{"far", floats, float(1.1), [][]byte{float(1)}, false},
		{"as far as the drivers", floats, float(1.1), [][]byte{float(1), float(0.9)}, true},
		{"NaN", floats, float(math.NaN()), [][]byte{float(1)}, false},
		{"no image", picture, nil, [][]byte{nil}, false},
	} {
		if got := agrees(tt.kind, tt.ours, tt.drivers); got != tt.want {
			t.Errorf("%s: got %v", tt.name, got)
		}
	}
}

func TestRatiosAreAgainstTheFastestDriver(t *testing.T) {
	s := &suite{engines: []program{{name: "AVX2"}}, results: []result{
		{scene: "a", drivers: []sample{{Frame: 8}, {Frame: 80}}, engines: []sample{{Frame: 1}}},
		{scene: "b<", drivers: []sample{{Frame: 50}, {Frame: 6}}, engines: []sample{{Frame: 3}}},
	}}
	if mean, least := s.summarize(frameRatio(0)); math.Abs(mean-4) > 1e-9 || least != 2 {
		t.Errorf("mean %v and least %v, want 4 and 2", mean, least)
	}
	var err error
	for svg := xml.NewDecoder(strings.NewReader(s.chart())); err == nil; {
		_, err = svg.Token()
	}
	if !errors.Is(err, io.EOF) {
		t.Errorf("the chart is not XML: %v", err)
	}
}

func TestBenchmarkRows(t *testing.T) {
	rows := benchmarkRows("goos: linux\nBenchmarkBuild/1000-2 \t 50\t 2500 ns/op\t 3.5 ns/instruction\t 64 B/op\t 2 " +
		"allocs/op\nPASS\n")
	if want := []string{"Build/1000", "2.50", "64", "2"}; len(rows) != 2 || !slices.Equal(rows[1], want) {
		t.Errorf("got %q, want a header and %q", rows, want)
	}
}

func TestBothContainersHoldTheSameCube(t *testing.T) {
	w := waves{texture.RGBA8, texture.Shape{Type: texture.TypeCube, Width: 16, Height: 16, Levels: 2}, 0, 1}
	want, err := w.texture()
	if err != nil {
		t.Fatal(err)
	}
	for name, encode := range map[string]func() ([]byte, error){"cube.ktx": w.ktx1, "cube.ktx2": w.ktx2} {
		data, err := encode()
		path := filepath.Join(t.TempDir(), name)
		if err := errors.Join(err, os.WriteFile(path, data, 0o644)); err != nil {
			t.Fatal(err)
		}
		got, err := texture.Load(path, texture.Options{})
		if err != nil || got.Shape() != want.Shape() || !bytes.Equal(got.Bytes(0), want.Bytes(0)) {
			t.Errorf("%s loads as other texels: %v", name, err)
		}
	}
}
