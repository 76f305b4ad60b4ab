package compute_test

import (
	"math"
	"slices"
	"testing"

	"github.com/spvrun/spvrun/internal/base/workers"
	"github.com/spvrun/spvrun/interp"
)

func counting(n int) []uint32 {
	words := make([]uint32, n)
	for i := range words {
		words[i] = uint32(i)
	}
	return words
}

func TestAppendsAreInOrder(t *testing.T) {
	const groups, lanes = 1500, 1500 * 24
	wantList, wantOwn := []uint32{lanes / 3}, counting(lanes)
	for i := range wantOwn {
		wantOwn[i] *= 2
		if i%3 == 0 {
			wantList = append(wantList, uint32(i))
		}
	}
	everywhere(t, func(f fixture) {
		for _, across := range []uint32{groups, 50, 3} {
			list, own := make([]uint32, len(wantList)), counting(lanes)
			f.dispatch(f.load("append", nil, one(list), one(own)), across, groups/across, 1)
			f.expect("the list", list, wantList)
			f.expect("the invocations' own", own, wantOwn)
		}
	})
}

func TestPlainAccessesThroughDataAreInOrder(t *testing.T) {
	const groups, nodeCount = 4000, 1009
	nodes, want, seen := make([]uint32, groups), []uint32{0}, map[uint32]bool{}
	for group := range uint32(groups) {
		nodes[group] = group * 0x9e3779b9 >> 8 % nodeCount
		if !seen[nodes[group]] {
			seen[nodes[group]] = true
			want = append(want, group)
			want[0]++
		}
	}
	everywhere(t, func(f fixture) {
		list := make([]uint32, 1+groups)
		f.dispatch(f.load("visit", nil, one(list), one(make([]uint32, nodeCount)), one(nodes)), groups, 1, 1)
		f.expect("the list", list, want)
	})
}

func TestWorkgroupWaitsForTheOneBefore(t *testing.T) {
	const groups, lanes = 300, 300 * 80
	everywhere(t, func(f fixture) {
		ranks := make([]uint32, lanes)
		f.dispatch(f.load("lookback", nil, one(make([]uint32, groups)), one(ranks)), groups, 1, 1)
		f.expect("the ranks", ranks, counting(lanes))
	})
}

func TestFloatAdditionsAreInOrder(t *testing.T) {
	const groups = 6
	want := floatSums(groups)
	everywhere(t, func(f fixture) {
		sums := make([]uint32, len(want))
		f.dispatch(f.load("floats", nil, one(sums)), groups, 1, 1)
		f.expect("the sums", sums, want)
	})
}

// floatSums does what floats.comp does: by workgroup, then instruction, then invocation.
func floatSums(groups uint32) []uint32 {
	var sums [8]float32
	for group := range groups {
		for round := range uint32(100) {
			for lane := range uint32(32) {
				hash := 32*group + lane + round
				for range 30 {
					hash = (hash^hash>>15)*0x2c1b3c6d + 1
				}
				if hash%5 != 0 {
					sums[hash%8] += float32(hash >> 12)
				}
			}
		}
	}
	var words []uint32
	for _, sum := range sums {
		words = append(words, math.Float32bits(sum))
	}
	return words
}

func TestFullLogIsReplayedInOrder(t *testing.T) {
	const groups = 3000 // so that a job has some 300,000 additions
	f := fixture{t, quickest(), 2}
	if testing.Short() || f.engine == interp.Interpreter {
		t.Skip("it takes too long without native code")
	}
	var results [2][]uint32
	for i := range results {
		results[i], f.threads = make([]uint32, 8), 1+i
		f.dispatch(f.load("floats", nil, one(results[i])), groups, 1, 1)
	}
	f.expect("the sums on two threads", results[1], results[0])
}

func TestReductions(t *testing.T) {
	const groups, bins, untouched = 2000, 1 << 17, 0xdeadbeef
	wantCounts, wantLeast, wantSums := make([]uint32, bins), []uint32{math.MaxUint32, untouched}, make([]uint32, 2)
	for i := range uint32(64 * groups) {
		hash := i*0x9e3779b9 + 7
		wantCounts[hash>>15] += 2
		wantLeast[0] = min(wantLeast[0], hash)
		wantSums[i/64%2] += 2 * hash
	}
	everywhere(t, func(f fixture) {
		counts, least, sums := make([]uint32, bins), []uint32{math.MaxUint32, untouched}, make([]uint32, 2)
		d := f.load("reduce", nil, one(counts), one(least), [][]uint32{sums[:1], sums[1:]})
		for range 2 { // the second finds the workers' private copies used
			f.dispatch(d, groups, 1, 1)
		}
		f.expect("the counts", counts, wantCounts)
		f.expect("the least", least, wantLeast)
		f.expect("the sums", sums, wantSums)
	})
}

func TestOrderedDispatchesKeepTheirThreads(t *testing.T) {
	f := fixture{t, quickest(), 4}
	words := func() [][]uint32 { return one(make([]uint32, 1<<17)) }
	for _, c := range []struct {
		shader  string
		groups  uint32
		buffers [][][]uint32
	}{
		{"append", 5000, [][][]uint32{words(), words()}},
		{"lookback", 200, [][][]uint32{words(), words()}},
		{"floats", 20, [][][]uint32{words()}},
		{"reduce", 2000, [][][]uint32{one(make([]uint32, 1<<25)), words(), slices.Concat(words(), words())}},
	} {
		d := f.load(c.shader, nil, c.buffers...)
		times, err := workers.Record(func() error { f.dispatch(d, c.groups, 1, 1); return nil })
		if err != nil || times.Loops[0].Threads != f.threads {
			t.Errorf("%s ran on %d threads, with the error %v", c.shader, times.Loops[0].Threads, err)
		}
	}
}

func TestATinyBufferIsSharedByVariablesAndThreads(t *testing.T) {
	const groups = 3000
	everywhere(t, func(f fixture) {
		words := make([]uint32, 2)
		f.dispatch(pushing(f.load("tiny", nil, one(words)), 0), groups, 1, 1)
		f.expect("the buffer", words, []uint32{64 * groups, 7})
	})
}
