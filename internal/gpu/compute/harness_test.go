package compute_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/spvrun/spvrun/internal/gpu"
	"github.com/spvrun/spvrun/internal/gpu/descriptor"
	"github.com/spvrun/spvrun/internal/gpu/program"
	"github.com/spvrun/spvrun/internal/shader/lower"
	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/spirv"
)

// A fixture runs the shaders of testdata on one engine and number of threads.
type fixture struct {
	testing.TB
	engine  interp.Engine
	threads int
}

func everywhere(t *testing.T, test func(f fixture)) {
	for _, engine := range interp.Engines() {
		for _, threads := range []int{1, 2, 5} {
			t.Run(fmt.Sprint(engine, "/", threads), func(t *testing.T) { test(fixture{t, engine, threads}) })
		}
	}
}

func (f fixture) check(err error) {
	if err != nil {
		f.Helper()
		f.Fatal(err)
	}
}

// load returns a dispatch of a shader. Its bindings, from 0, are arrays of the given buffers.
func (f fixture) load(name string, spec lower.Specialization, buffers ...[][]uint32) gpu.Dispatch {
	f.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name+".comp.spv"))
	f.check(err)
	shader, err := pipeline.ParseShader(name, data)
	f.check(err)
	entry, err := shader.EntryPoint(spirv.Compute)
	f.check(err)
	analyzed, err := lower.Analyze(entry, spec)
	f.check(err)

	var bindings []descriptor.Binding
	for i, array := range buffers {
		binding := descriptor.Binding{Number: uint32(i), Type: descriptor.StorageBuffer, Count: len(array)}
		bindings = append(bindings, binding)
	}
	layout := descriptor.NewSetLayout(bindings)
	set := descriptor.NewSet(layout, 0)
	for i, array := range buffers {
		for element, words := range array {
			f.check(set.Write(uint32(i), element, descriptor.Descriptor{Buffer: interp.Bytes(words)}))
		}
	}
	options := program.Options{Engine: f.engine, SubgroupSize: 32, LoopLimit: 1 << 20}
	p, err := new(gpu.Device).NewCompute(&descriptor.Layout{Sets: []*descriptor.SetLayout{layout}},
		&program.Shader{Shader: analyzed, Options: options})
	f.check(err)
	d := gpu.Dispatch{Pipeline: p, Bindings: new(descriptor.Bindings), Groups: [3]uint32{1, 1, 1}}
	d.Bindings.Sets[0].Set = set
	return d
}

func one(words []uint32) [][]uint32 { return [][]uint32{words} }

func pushing(d gpu.Dispatch, words ...uint32) gpu.Dispatch {
	d.Bindings = new(*d.Bindings)
	d.Bindings.Push = interp.Bytes(words)
	return d
}

func (f fixture) run(commands *gpu.Commands) {
	f.Helper()
	f.check(gpu.Queue{Threads: f.threads}.Run(f.Context(), commands))
}

func (f fixture) dispatch(d gpu.Dispatch, x, y, z uint32) {
	f.Helper()
	var commands gpu.Commands
	d.Groups = [3]uint32{x, y, z}
	commands.Dispatch(d)
	f.run(&commands)
}

func (f fixture) expect(what string, got, want []uint32) {
	f.Helper()
	for i := range want {
		if got[i] != want[i] {
			f.Fatalf("word %d of %s is %#x, want %#x", i, what, got[i], want[i])
		}
	}
}
