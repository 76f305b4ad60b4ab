package descriptor

import (
	"sync"

	"github.com/spvrun/spvrun/internal/image/filter"
)

// A kind is all that a program must know of a descriptor. Equal kinds have one address and one number.
type kind struct {
	traits
	number uint32
	// seenAs has the kind without what cannot matter to a variable in each role.
	seenAs [numRoles]*kind
}

type traits struct {
	image                filter.ImageKey
	sampler              filter.SamplerKey
	hasImage, hasSampler bool
}

// A role is what a variable takes from a descriptor.
type role uint8

const (
	asBuffer role = iota
	asImage
	asSampler
	asCombined
	numRoles
)

func (t traits) narrowed(r role) traits {
	switch {
	case r == asImage && t.hasImage:
		return traits{image: t.image, hasImage: true}
	case r == asSampler && t.hasSampler:
		return traits{sampler: t.sampler, hasSampler: true}
	case r == asCombined && t.hasImage && t.hasSampler:
		t.sampler = t.sampler.On(t.image)
		return t
	}
	return traits{}
}

// unbound is the number of the kind of a descriptor that was never written, whose *kind is nil.
const unbound = 0

// kinds has every kind so far. Formats, swizzles and modes bound their number.
var kinds struct {
	sync.RWMutex
	byTraits map[traits]*kind
	byNumber []*kind // from number 1
}

// kindOf returns the kind of a descriptor. Buffers and null descriptors share the one that has no traits.
func kindOf(d *Descriptor) *kind {
	var t traits
	if d.View != nil {
		t.image, t.hasImage = d.View.Key, true
	}
	if d.Sampler != nil {
		t.sampler, t.hasSampler = d.Sampler.Key, true
	}
	kinds.RLock()
	k := kinds.byTraits[t]
	kinds.RUnlock()
	if k != nil {
		return k
	}
	kinds.Lock()
	defer kinds.Unlock()
	return intern(t)
}

func intern(t traits) *kind {
	if k := kinds.byTraits[t]; k != nil {
		return k
	}
	if kinds.byTraits == nil {
		kinds.byTraits = map[traits]*kind{}
	}
	k := &kind{traits: t, number: uint32(len(kinds.byNumber) + 1)}
	kinds.byTraits[t] = k
	kinds.byNumber = append(kinds.byNumber, k)
	for r := range numRoles {
		k.seenAs[r] = intern(t.narrowed(r))
	}
	return k
}

func kindNumbered(number uint32) *kind {
	if number == unbound {
		return nil
	}
	kinds.RLock()
	defer kinds.RUnlock()
	return kinds.byNumber[number-1]
}

// numberOf takes nil for a descriptor that was never written.
func numberOf(k *kind) uint32 {
	if k == nil {
		return unbound
	}
	return k.number
}
