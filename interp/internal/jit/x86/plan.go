package x86

import (
	"math"
	"slices"

	"github.com/spvrun/spvrun/interp/ir"
)

// A plan moves the words of a vector's lanes as a few chunks of memory. The chunks lie side by side in some
// registers, and permutes take the words between those and the lanes.
type plan struct {
	chunkBytes int32
	chunks     []chunk
	places     [maxWords][ir.MinWidth]uint8 // where each word of each lane is, counting the words of all chunks
	free       ir.LaneBits
	steps      []int32 // for each lane, if the offsets must be tested against them
	cost       int
}

// A chunk starts some bytes from the offset of a lane.
type chunk struct {
	lane int
	at   int32
}

const (
	maxWords     = 4 // that an access moves in each lane
	maxChunkRegs = 4
	testCost     = 6
)

// A planKey holds all that a plan depends on.
type planKey struct {
	ir.Spread
	words, firstLane int
	store, inBounds  bool
}

// planAccess returns the cheapest plan for the current vector of a load or store, or nil if moving each lane's
// words by themselves is as good.
func (t *target) planAccess(words int) *plan {
	spread := t.Program.Spreads[t.Args[1]]
	if spread == nil {
		spread = t.likelySpread(words)
	}
	if spread == nil {
		return nil
	}
	key := planKey{*spread, words, t.Index * t.Lanes % ir.MinWidth, t.Current.Op.HasEffect(), t.Current.Is(ir.InBounds)}
	best, known := t.plans[key]
	if !known {
		best = t.bestPlan(&key)
		t.plans[key] = best
	}
	return best
}

// likelySpread returns what is worth testing for in an access of which nothing is known, or nil. Offsets that come
// from data are often all the same in a loop, where lanes walk a list or a tree together. Those that are computed
// often lie one after another. For single words of that kind there are loadNearby and ifConsecutive.
func (t *target) likelySpread(words int) *ir.Spread {
	spread := ir.Spread{Depends: ir.AllLaneBits, Guessed: true}
	fromData := t.Inst(t.Arg(1)).Is(ir.Scattered)
	switch {
	case t.InRare() || t.Program.FewLanes:
	case fromData && t.Current.IsGather() && t.InLoop():
		return &spread
	case !fromData && words > 1:
		for lane := range spread.Steps {
			spread.Steps[lane] = int32(4 * words * lane)
		}
		return &spread
	}
	return nil
}

// Costs count loads, stores and shuffles, of which CPUs do about two of each in a cycle.
func (t *target) laneByLaneCost(key *planKey) int {
	if key.words == 1 && t.avx512 && !key.store {
		return 26 // a gather
	}
	return t.Lanes * [...]int{1: 3, 2: 3, 3: 6, 4: 3}[key.words]
}

func (t *target) bestPlan(key *planKey) (best *plan) {
	limit := t.laneByLaneCost(key)
	try := func(free ir.LaneBits, steps []int32, tested bool) {
		for size := t.vectorBytes(); size >= 4; size /= 2 {
			p := &plan{chunkBytes: size, free: free}
			covered := p.cover(steps, key.words, maxChunkRegs*int(t.vectorBytes()/size))
			if !covered || key.store && !p.suitsStore(t.Lanes, key.words) {
				continue
			}
			p.cost = t.costOf(p, key)
			if tested {
				p.steps, p.cost = steps, p.cost+testCost
			}
			if p.cost < limit {
				best, limit = p, p.cost
			}
		}
	}
	inVector := ir.LaneBits(t.Lanes - 1)
	// Lanes that share an offset still do after it is clamped. Steps do not survive that.
	try(key.Depends&inVector, make([]int32, t.Lanes), false)
	try(key.Free&inVector, key.Steps[key.firstLane:][:t.Lanes], key.Guessed || !key.inBounds)
	return best
}

// cover finds at most limit chunks that hold the words of all lanes. None reaches past the first or the last byte
// of the lanes whose offsets are tied together, so all lie in the region if those do.
func (p *plan) cover(steps []int32, words, limit int) bool {
	const farApart = 1 << 20
	for leader := range steps {
		if ir.LaneBits(leader)&^p.free != 0 {
			continue
		}
		var room [ir.MinWidth]chunk
		tied := room[:0]
		for lane, step := range steps {
			at := step - steps[leader]
			if int(ir.LaneBits(lane)&p.free) == leader {
				tied = append(tied, chunk{lane, max(min(at, farApart), -farApart)})
			}
		}
		slices.SortFunc(tied, func(a, b chunk) int { return int(a.at - b.at) })
		start, last := tied[0].at, tied[len(tied)-1].at
		if start == -farApart || last == farApart {
			return false
		}
		for _, lane := range tied {
			for word := range words {
				place, ok := p.place(leader, lane.at+int32(4*word), start, last+int32(4*words))
				if !ok || len(p.chunks) > limit {
					return false
				}
				p.places[word][lane.lane] = place
			}
		}
	}
	return true
}

// place finds a word in the chunks, or adds one for it that lies between start and end.
func (p *plan) place(leader int, at, start, end int32) (place uint8, ok bool) {
	holds := func(c chunk) bool {
		return c.lane == leader && at >= c.at && at < c.at+p.chunkBytes && (at-c.at)%4 == 0
	}
	i := slices.IndexFunc(p.chunks, holds)
	if i < 0 {
		overhang := max(at+p.chunkBytes-end, 0)
		i, p.chunks = len(p.chunks), append(p.chunks, chunk{leader, at - (overhang+3)&^3})
	}
	return uint8((int32(i)*p.chunkBytes + at - p.chunks[i].at) / 4), p.chunks[i].at >= start
}

// suitsStore reports whether the chunks hold each lane's words once and nothing else, and whether those that may
// overlap come in the order of their lanes.
func (p *plan) suitsStore(lanes, words int) bool {
	const smallest = 16
	if p.chunkBytes < smallest || len(p.chunks)*int(p.chunkBytes) != 4*lanes*words {
		return false
	}
	var filled uint64
	for word := range words {
		for _, place := range p.places[word][:lanes] {
			filled |= 1 << place
		}
	}
	for i, a := range p.chunks {
		for _, b := range p.chunks[:i] {
			if a.lane == b.lane && max(a.at-b.at, b.at-a.at) < p.chunkBytes {
				return false
			}
		}
	}
	tied := int(^p.free) & (lanes - 1)
	return filled == math.MaxUint64>>(64-lanes*words) && tied&(tied+1) == 0
}

func (t *target) costOf(p *plan, key *planKey) int {
	cost, previous := 0, -1
	for i, c := range p.chunks {
		cost++
		if int32(i)*p.chunkBytes%t.vectorBytes() != 0 {
			cost++
		}
		if c.lane != previous {
			cost, previous = cost+1, c.lane
		}
	}
	picks := p.places
	if key.store {
		picks = p.sources(t.Lanes, key.words)
	}
	for word := range key.words {
		cost += t.permuteCost(&picks[word])
	}
	return cost
}

// sources is the inverse of places, for a store: for each word of each register of chunks, the word that it gets,
// counting the first words of all lanes, then the second ones, and so on.
func (p *plan) sources(lanes, words int) (picks [maxWords][ir.MinWidth]uint8) {
	for word := range words {
		for lane, place := range p.places[word][:lanes] {
			picks[int(place)/lanes][int(place)%lanes] = uint8(word*lanes + lane)
		}
	}
	return picks
}
