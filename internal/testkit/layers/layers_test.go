package layers

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const (
	module = "github.com/spvrun/spvrun/"
	root   = "../../.."
)

// layers has the folders of each, from the bottom. A package may import from its own layer and those below.
// Where one folder lies in another, the inner one counts.
var layers = [][]string{
	{"internal/base"},
	{"interp", "spirv", "sampler", "internal/shader/grammar"},
	{"raster", "internal/image"},
	{"internal/shader"},
	{"internal/gpu"},
	{"texture", "state", "internal/load", "internal/bind"},
	{"pipeline", "internal/vulkan"},
	{"spvtest", "internal/tool", "internal/testkit"},
	{"cmd", "bench", "examples"},
}

// bans has what a folder's packages must not import, although it is not above them.
var bans = map[string][]string{
	// The driver translates. It builds no lane code, and knows nothing of the library's names and defaults.
	"internal/vulkan": {"interp/ir", "interp/routine", "interp/lanemath", "pipeline", "state", "texture", "internal/bind"},
	// The library is a client of package gpu, as the driver is.
	"pipeline": {"internal/vulkan", "internal/gpu/compute", "interp/routine"},
	// The engine knows no files.
	"internal/gpu": {"internal/base/atomicfile", "internal/base/textfile", "internal/image/codec"},
	"interp":       {"spirv", "sampler", "internal/shader"},
	"raster":       {"spirv", "internal/image"},
}

func isWithin(pkg, folder string) bool { return pkg == folder || strings.HasPrefix(pkg, folder+"/") }

// layerOf returns -1 for a package that is in none.
func layerOf(pkg string) int {
	layer, longest := -1, 0
	for i, folders := range layers {
		for _, folder := range folders {
			if isWithin(pkg, folder) && len(folder) > longest {
				layer, longest = i, len(folder)
			}
		}
	}
	return layer
}

func checkImport(t *testing.T, file, imported string) {
	pkg := path.Dir(file)
	if layerOf(imported) > layerOf(pkg) {
		t.Errorf("%s imports %s, which is in a layer above it", file, imported)
	}
	for folder, banned := range bans {
		if isWithin(pkg, folder) && slices.ContainsFunc(banned, func(b string) bool { return isWithin(imported, b) }) {
			t.Errorf("%s imports %s, which nothing in %s may", file, imported, folder)
		}
	}
}

func TestImportsPointDown(t *testing.T) {
	imports := 0
	err := filepath.WalkDir(root, func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return err
		}
		file := strings.TrimPrefix(filepath.ToSlash(name), root+"/")
		if layerOf(path.Dir(file)) < 0 {
			t.Errorf("%s is in no layer", file)
		}
		parsed, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range parsed.Imports {
			if imported, isOurs := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), module); isOurs {
				checkImport(t, file, imported)
				imports++
			}
		}
		return nil
	})
	if err != nil || imports == 0 {
		t.Fatalf("found %d imports, and the error %v", imports, err)
	}
}
