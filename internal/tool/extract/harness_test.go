package extract

//go:generate go run ../../load/frontend/precompile testdata

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/spvrun/spvrun/internal/gpu"
	"github.com/spvrun/spvrun/internal/gpu/program"
	"github.com/spvrun/spvrun/internal/image/filter"
	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/internal/shader/lower"
	"github.com/spvrun/spvrun/internal/vulkan/watch"
	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/spirv"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A host stands where a program and its driver would: it makes work on package gpu, with no help from package amber.
type host struct {
	*testing.T
	*rand.Rand
	device   gpu.Device
	views    map[*filter.ViewRecord]*layout.Image
	folder   string
	isRobust bool
}

func newHost(t *testing.T, seed uint64) *host {
	return &host{
		T: t, Rand: rand.New(rand.NewPCG(seed, 0)), views: map[*filter.ViewRecord]*layout.Image{},
		folder: filepath.Join(t.TempDir(), "out"), isRobust: true,
	}
}

func (h *host) shader(name string, constants lower.Specialization) *program.Shader {
	module := must(spirv.Load(filepath.Join("testdata", name+".spv")))[0]
	return &program.Shader{
		Shader: must(lower.Analyze(module.EntryPoints[0], constants)),
		Options: program.Options{
			Engine: interp.Interpreter, SubgroupSize: pipeline.DefaultSubgroupSize, Robust: h.isRobust,
		},
	}
}

func (h *host) fill(data []byte) []byte {
	for i := range data {
		data[i] = byte(h.Uint32())
	}
	return data
}

func format(name string) formats.Layout {
	all := slices.Concat(formats.All(), formats.Compressed())
	return all[slices.IndexFunc(all, func(l formats.Layout) bool { return l.Name == name })]
}

// image returns one of random texels.
func (h *host) image(usage layout.Usage, formatName string, shape layout.Shape) *layout.Image {
	m := must(layout.NewFor(usage, format(formatName), shape))
	for level := range m.Shape().Levels {
		h.fill(m.Level(level))
		if err := m.RefreshLevel(h.Context(), 1, level); err != nil {
			h.Fatal(err)
		}
	}
	return m
}

func (h *host) view(m *layout.Image) *filter.ViewRecord {
	record := filter.NewViewRecord(m, false)
	h.views[record] = m
	return record
}

func (h *host) run(work watch.Work) error {
	var commands gpu.Commands
	if work.Draw == nil {
		commands.Dispatch(*work.Dispatch)
	} else {
		commands.BeginPass(work.Target)
		commands.BeginFeedback(work.Feedback, gpu.FeedbackMemory{})
		commands.Draw(work.Draw)
		commands.EndFeedback(gpu.FeedbackMemory{})
		commands.EndPass()
	}
	return gpu.Queue{}.Run(h.Context(), &commands)
}

func (h *host) extract(work watch.Work) error {
	work.Images = func(r *filter.ViewRecord) *layout.Image { return h.views[r] }
	return Write(h.folder, work, func() error { return h.run(work) })
}

func (h *host) path(name string) string { return filepath.Join(h.folder, name) }

func (h *host) read(name string) []byte { return must(os.ReadFile(h.path(name))) }
