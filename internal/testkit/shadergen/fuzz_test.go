package shadergen_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/spvrun/spvrun/internal/bind/binding"
	"github.com/spvrun/spvrun/internal/bind/marshal"
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/internal/shader/diagnose"
	"github.com/spvrun/spvrun/internal/testkit/guarded"
	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/spirv"
	"github.com/spvrun/spvrun/state"
	"github.com/spvrun/spvrun/texture"
)

// FuzzWholeRun changes a valid module, and runs whatever is accepted on every engine, with hostile data in
// buffers and textures that lie beside guard pages. The engines must agree, unless the shader has a data race.
func FuzzWholeRun(f *testing.F) {
	modules := originals(f)
	for i := range modules {
		if !testing.Short() || i%8 == 0 {
			f.Add(uint16(i), uint16(4*i), []byte{})
			f.Add(uint16(i), uint16(i), []byte{byte(i), 1, 2, 3})
		}
	}
	f.Fuzz(func(t *testing.T, which, data uint16, edits []byte) {
		if _, err := runEverywhere(t, modules[int(which)%len(modules)].mutate(edits), uint64(data)); err != nil {
			t.Fatal(err)
		}
	})
}

// runEverywhere returns why the module was refused, if it was, and the fault that it brought out, if any.
func runEverywhere(t *testing.T, module []byte, seed uint64) (refusal, fault error) {
	modules, refusal := spirv.Parse("mutant.spv", module)
	if refusal != nil || len(modules[0].EntryPoints) == 0 {
		return refusal, nil
	}
	entry := modules[0].EntryPoints[0]
	r := trial{t, pipeline.NewShader(modules...), entry.Stage(), seed, loopLimit(entry)}
	want, refusal := r.run(t.Context(), pipeline.Interpreter)
	if isFault(refusal) {
		return nil, refusal
	}
	for _, engine := range pipeline.Engines()[1:] {
		got, err := r.run(t.Context(), engine)
		if isFault(err) {
			return nil, err
		}
		if (err == nil) != (refusal == nil) || err == nil && !bytes.Equal(got, want) {
			fault = errors.Join(fmt.Errorf("%v differs from the interpreter", engine), err, refusal)
		}
	}
	if fault == nil && seed%4 != 0 {
		return refusal, nil
	}
	ctx, report := pipeline.WithDebug(t.Context(),
		pipeline.Debug{Check: true, Trace: true, Print: true, Chosen: &[3]int{}})
	if _, err := r.run(ctx, pipeline.Auto); isFault(err) {
		return nil, err
	}
	if slices.ContainsFunc(report().Findings, func(f pipeline.Finding) bool { return f.Kind == diagnose.DataRace }) {
		return refusal, nil
	}
	return refusal, fault
}

// loopLimit is lower for large workgroups, so that a checked run of an endless loop ends before the fuzzer calls it a
// hang.
func loopLimit(entry *spirv.EntryPoint) int {
	iterations := 1 << 18
	for _, side := range entry.Reflect().WorkgroupSize {
		iterations /= max(side, 1)
	}
	return min(max(iterations, 1), 2000)
}

func isFault(err error) bool { return err != nil && strings.Contains(err.Error(), "internal error") }

// A trial is one shader with one set of data.
type trial struct {
	t      *testing.T
	shader *pipeline.Shader
	stage  spirv.Stage
	seed   uint64
	loops  int
}

type runnable interface {
	NewBindings() *pipeline.Bindings
	Info() pipeline.Info
}

// run returns all that the shader may have written.
func (r trial) run(ctx context.Context, engine pipeline.Engine) ([]byte, error) {
	options := pipeline.Options{
		Engine: engine, Threads: 1, StandIns: true, MaxLoops: r.loops, SubgroupSize: 4 << (r.seed % 5),
	}
	if r.stage == spirv.Compute {
		c, err := pipeline.NewCompute(r.shader, options)
		if err != nil {
			return nil, err
		}
		return r.runGuarded(c, func(b *pipeline.Bindings) error { return c.Dispatch(ctx, b, 2, 1, 1) })
	}
	vertex, fragment := (*pipeline.Shader)(nil), r.shader
	if r.stage == spirv.Vertex {
		vertex, fragment = r.shader, r.painter()
	}
	g, err := pipeline.NewGraphics(vertex, fragment, state.Fixed{}, options)
	if err != nil {
		return nil, err
	}
	shape, draw := texture.Shape{Width: 9, Height: 7}, pipeline.Draw{Count: 30}
	if r.stage == spirv.Fragment && r.seed%3 == 0 { // one large triangle is shaded in whole blocks
		shape, draw = texture.Shape{Width: 29, Height: 27}, pipeline.Draw{Count: 3}
	}
	target, err := texture.New(texture.RGBA32F, shape)
	must(r.t, err)
	target = r.guardedLike(target, rand.New(rand.NewPCG(0, 0)))
	written, err := r.runGuarded(g, func(b *pipeline.Bindings) error { return g.Render(ctx, b, target, draw) })
	return append(written, target.Bytes(0)...), err
}

// runGuarded runs once with stand-ins, which shows what the shader takes, and then with their like in guarded memory.
func (r trial) runGuarded(p runnable, run func(*pipeline.Bindings) error) ([]byte, error) {
	b, random := p.NewBindings(), rand.New(rand.NewPCG(r.seed, 0))
	for _, stage := range p.Info().Stages {
		if slices.ContainsFunc(stage.Bindings, isHuge) || stage.PushConstants != nil && isHuge(*stage.PushConstants) {
			return nil, errors.New("a buffer would take too long to fill")
		}
	}
	if err := run(b); err != nil {
		return nil, err
	}
	memory := [][]byte{r.hostile(64, random)}
	b.Address(memory[0])
	for _, stage := range p.Info().Stages {
		if push := stage.PushConstants; push != nil && push.Used {
			b.Push(r.hostile(256, random))
		}
		for _, v := range stage.Bindings {
			if v.Used {
				memory = append(memory, r.replace(b, &v, random))
			}
		}
	}
	err := run(b)
	return slices.Concat(memory...), err
}

const hugeBytes = 1 << 20

// isHuge reports whether a variable's stand-ins would take more than hugeBytes.
func isHuge(v spirv.Binding) bool {
	const standInElements = 256
	return v.Layout != nil && marshal.SizeFor(v.Layout, standInElements) > hugeBytes/max(v.Count, 1)
}

// replace binds guarded memory in place of a variable's first stand-in, and returns it.
func (r trial) replace(b *pipeline.Bindings, v *spirv.Binding, random *rand.Rand) (memory []byte) {
	slot := fmt.Sprintf("%d:%d", v.Set, v.Binding)
	if v.Arrayed {
		slot += "[0]"
	}
	standIn, err := b.Lookup(slot)
	switch {
	case err != nil || len(standIn.Buffer) > hugeBytes:
	case standIn.Texture != nil:
		tex := r.guardedLike(standIn.Texture, random)
		b.Texture(slot, tex)
		return tex.Bytes(0)
	case binding.TakesTexelBuffer(v):
		memory = r.hostile(len(standIn.Buffer), random)
		b.TexelBuffer(slot, memory, binding.FormatFor(v))
	case standIn.Buffer != nil:
		memory = r.hostile(len(standIn.Buffer)+random.IntN(2)*random.IntN(4096), random)
		b.Buffer(slot, memory)
	}
	return memory
}

func (r trial) guardedLike(tex *texture.Texture, random *rand.Rand) *texture.Texture {
	plan, err := layout.PlanOf((*layout.Image)(tex).Layout(), tex.Shape(), layout.Sampled, layout.Optimal)
	must(r.t, err)
	image, err := layout.Place(plan, r.hostile(plan.Size-random.IntN(2)*layout.Spare, random))
	must(r.t, err)
	return (*texture.Texture)(image)
}

// hostile returns guarded memory full of small and extreme integers and floats.
func (r trial) hostile(n int, random *rand.Rand) []byte {
	data := guarded.Bytes(r.t, n, random.IntN(4) != 0)
	for i := 0; i+4 <= n; i += 4 {
		power := uint32(1) << random.IntN(32)
		choices := [...]uint32{
			0, random.Uint32N(20), random.Uint32N(20), math.Float32bits(4*random.Float32() - 2), random.Uint32(),
			power - 1, -power, 0x7f800000,
		}
		binary.LittleEndian.PutUint32(data[i:], choices[random.IntN(len(choices))])
	}
	return data
}

// painter returns a fragment shader that shows where a vertex shader's triangles land.
func (r trial) painter() *pipeline.Shader {
	shader, err := pipeline.ParseShader("painter.spvasm", []byte(`
		OpCapability Shader
		OpMemoryModel Logical GLSL450
		OpEntryPoint Fragment %main "main" %place %color
		OpExecutionMode %main OriginUpperLeft
		OpDecorate %place BuiltIn FragCoord
		OpDecorate %color Location 0
		%void = OpTypeVoid
		%signature = OpTypeFunction %void
		%float = OpTypeFloat 32
		%vec4 = OpTypeVector %float 4
		%in = OpTypePointer Input %vec4
		%out = OpTypePointer Output %vec4
		%place = OpVariable %in Input
		%color = OpVariable %out Output
		%main = OpFunction %void None %signature
		%entry = OpLabel
		OpCopyMemory %color %place
		OpReturn
		OpFunctionEnd`))
	must(r.t, err)
	return shader
}
