package extract

import (
	"bytes"
	"errors"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/spvrun/spvrun/internal/gpu"
	"github.com/spvrun/spvrun/internal/gpu/descriptor"
	"github.com/spvrun/spvrun/internal/image/filter"
	"github.com/spvrun/spvrun/internal/shader/lower"
	"github.com/spvrun/spvrun/internal/tool/amber"
	"github.com/spvrun/spvrun/internal/vulkan/watch"
	"github.com/spvrun/spvrun/interp"
)

func words(values ...int32) []byte { return interp.Bytes(values) }

// memoryDispatch has buffers that overlap, a short one, a texel buffer, and a pointer to a pointer.
func (h *host) memoryDispatch() watch.Work {
	setLayout := descriptor.NewSetLayout([]descriptor.Binding{
		{Number: 0, Type: descriptor.StorageBuffer, Count: 1},
		{Number: 1, Type: descriptor.StorageBufferDynamic, Count: 1},
		{Number: 2, Type: descriptor.UniformTexelBuffer, Count: 1},
		{Number: 3, Type: descriptor.UniformBuffer, Count: 1},
	})
	shared, set := make([]byte, 24), descriptor.NewSet(setLayout, 0)
	for binding, d := range []descriptor.Descriptor{
		{Buffer: shared[:12]},
		{Buffer: shared, Range: 12},
		{View: filter.NewTexelBufferRecord(words(1, 2, 3, 4, 5, 6), format("R32G32B32_SINT"))},
		{Buffer: words(100, 0, 0, 0)},
	} {
		if err := set.Write(uint32(binding), 0, d); err != nil {
			h.Fatal(err)
		}
	}
	addresses := &h.device.Addresses
	addresses.Add(words(-1)) // nothing points here
	leaf := addresses.Add(words(0, 41)) + 4
	root := addresses.Add(interp.Bytes([]uint64{leaf}))
	bindings := &descriptor.Bindings{Push: interp.Bytes([]uint64{root}), Addresses: addresses}
	bindings.Sets[0] = descriptor.BoundSet{Set: set, Offsets: []uint32{8}}

	const minusTwo = 0xfffe
	shader := h.shader("memory.comp", lower.Specialization{1: 9 << 32, 2: minusTwo, 3: uint64(math.Float32bits(3))})
	compute := must(h.device.NewCompute(&descriptor.Layout{Sets: []*descriptor.SetLayout{setLayout}}, shader))
	return watch.Work{Dispatch: &gpu.Dispatch{Pipeline: compute, Bindings: bindings, Groups: [3]uint32{1, 1, 1}}}
}

func TestDispatchKeepsItsMemory(t *testing.T) {
	h := newHost(t, 0)
	if err := h.extract(h.memoryDispatch()); err != nil {
		t.Fatal(err)
	}
	if err := amber.Run(t.Context(), h.path(scriptName), amber.Options{}); err != nil {
		t.Error(err)
	}
	for name, want := range map[string][]byte{
		"set0_binding0.bin":          words(0, 0, 0, 0, 0),
		"set0_binding0.expected.bin": words(0, 0, 9-2, 3*(9-2), 6+100),
		"address2.expected.bin":      words(0, 42),
	} {
		if got := h.read(name); !bytes.Equal(got, want) {
			t.Errorf("%s has %v; want %v", name, got, want)
		}
	}
	if bytes.Contains(h.read(scriptName), []byte("address1")) {
		t.Error("the script has a buffer that no pointer leads to")
	}
}

func TestOtherResultIsRefused(t *testing.T) {
	h := newHost(t, 0)
	skipped := func() error { return nil }
	err := Write(h.folder, h.memoryDispatch(), skipped)
	h.expectRefusal(err, "does not give what it gave in the program: draw.amber:")

	work := h.memoryDispatch()
	work.Dispatch.Base[1] = 4
	h.expectRefusal(h.extract(work), "first workgroup is [0 4 0]")
}

func TestFailedWorkExpectsNothing(t *testing.T) {
	h := newHost(t, 0)
	if err := Write(h.folder, h.memoryDispatch(), func() error { return errors.New("endless") }); err != nil {
		t.Fatal(err)
	}
	text := string(h.read(scriptName))
	if !strings.Contains(text, "RUN work 1 1 1") || strings.Contains(text, "EXPECT") {
		t.Errorf("the script is\n%s", text)
	}
}

func TestOnlyAnExtractionIsReplaced(t *testing.T) {
	h := newHost(t, 0)
	for range 2 {
		if err := h.extract(h.memoryDispatch()); err != nil {
			t.Fatal(err)
		}
	}
	const own = "#!amber\n# by hand\n"
	if err := os.WriteFile(h.path(scriptName), []byte(own), 0o666); err != nil {
		t.Fatal(err)
	}
	if err := h.extract(h.memoryDispatch()); err == nil || string(h.read(scriptName)) != own {
		t.Errorf("got %v, and the script is now\n%s", err, h.read(scriptName))
	}
}

func TestReadPastTheEndIsKept(t *testing.T) {
	h := newHost(t, 0)
	h.isRobust = false
	if err := h.extract(h.memoryDispatch()); err != nil {
		t.Fatal(err)
	}
	err := amber.Run(t.Context(), h.path(scriptName), amber.Options{Check: true})
	if err == nil || !strings.Contains(err.Error(), "words[3]") {
		t.Errorf("got %v; want a finding for words[3]", err)
	}
}
