package routine

import (
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/interp/ir"
)

func TestCacheBuildsEachKeyOnce(t *testing.T) {
	var cache Cache[int, int]
	var builds atomic.Int32
	var group sync.WaitGroup
	for i := range 30 {
		group.Go(func() {
			got, err := cache.Get(i%3, func(key int) (int, error) { builds.Add(1); return 10 * key, nil })
			if got != i%3*10 || err != nil {
				t.Errorf("key %d gave %d, %v", i%3, got, err)
			}
		})
	}
	group.Wait()
	if builds.Load() != 3 {
		t.Errorf("3 keys took %d builds", builds.Load())
	}
	_, err := cache.Get(7, func(int) (int, error) { return 0, errors.ErrUnsupported })
	if !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("got %v, want the build's error", err)
	}
}

func TestCacheIsBounded(t *testing.T) {
	var cache Cache[int, int]
	for key := range 2 * maxEntries {
		if got, err := cache.Get(key, func(key int) (int, error) { return key, nil }); got != key || err != nil {
			t.Fatalf("key %d gave %d, %v", key, got, err)
		}
	}
	if len(cache.entries) != maxEntries {
		t.Errorf("it has %d entries, want %d", len(cache.entries), maxEntries)
	}
}

func TestParamsAreReadAtEachRun(t *testing.T) {
	type values struct {
		choice int32
		terms  [2]float32
	}
	for _, engine := range interp.Engines() {
		b := ir.NewBuilder()
		params, out := NewParams[values](b), b.NewRegion(ir.RegionInfo{})
		plus := func(term *float32) func() []ir.Float {
			return func() []ir.Float { return []ir.Float{EachLane(b, 1, 2).ToFloat().Add(params.Float(term))} }
		}
		fields := params.Fields
		out.StoreStream(b.Int(0), Either(b.IfElse, params.Int(&fields.choice).NonZero(), plus(&fields.terms[1]),
			plus(&fields.terms[0]))[0].Bits())
		var k Shared
		if err := k.Build(b, engine); err != nil {
			t.Fatal(err)
		}
		var machines Machines
		given, got := values{terms: [2]float32{10, 20}}, make([]float32, 16)
		params.Slot().Bind(machines.Get(&k), &given)
		machines.Get(&k).Bind(out.Slot(), interp.Bytes(got))
		for choice, want := range [][]float32{{11, 12, 11, 0}, {21, 22, 21, 0}} {
			given.choice = int32(choice)
			if err := machines.Get(&k).Run(t.Context(), 3); err != nil || !slices.Equal(got[:4], want) {
				t.Errorf("%v: got %v, %v, want %v", engine, got[:4], err, want)
			}
		}
		machines.Release()
	}
}
