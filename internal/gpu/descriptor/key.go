package descriptor

import (
	"encoding/binary"

	"github.com/spvrun/spvrun/internal/base/alias"
	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/spirv"
)

// A key has, for each use in turn, a word of these flags with a count above them, and then that many numbers of
// kinds: one for each descriptor, or for a table one for each kind that it may hold.
const (
	tableFlag   = 1 << iota
	shortFlag          // a buffer ends before its block does
	aliasedFlag        // the shader may write the same memory through another variable, or read what it writes here
	mutableFlag        // a table has room for images, whatever the variable is
	sizeShift   = iota // the bits from here have the size of a tiny buffer: see [use.tinySize]
	countShift  = sizeShift + 4
)

// widestAccess is the most bytes of a buffer that a shader loads or stores at once.
const widestAccess = 16

// AppendKey appends all that a program must know of the bindings. Bindings with equal keys share programs.
func (f *Interface) AppendKey(key []byte, b *Bindings) []byte {
	le := binary.LittleEndian
	for i := range f.uses {
		u := &f.uses[i]
		var flags uint32
		if f.shader.SideEffects && f.isAliased(u, b) {
			flags |= aliasedFlag
		}
		if u.direct == 0 {
			if u.binding.Type == Mutable {
				flags |= mutableFlag
			}
			var kinds []byte
			if t := u.table(b); t != nil {
				kinds = *t.kinds.Load()
			}
			key = le.AppendUint32(key, flags|tableFlag|uint32(len(kinds)/4)<<countShift)
			key = append(key, kinds...)
			continue
		}
		if u.role == asBuffer && u.isShort(b) {
			flags |= shortFlag
		}
		size := u.tinySize(b)
		if u.Written || flags&aliasedFlag != 0 || size < 4 { // a part of a word must not pass for the whole
			flags |= size << sizeShift
		}
		key = le.AppendUint32(key, flags|uint32(u.direct)<<countShift)
		for index := range u.direct {
			key = le.AppendUint32(key, u.kindNumber(b, index))
		}
	}
	return key
}

func (u *use) kindNumber(b *Bindings, index int) uint32 {
	if u.binding == nil {
		return unbound
	}
	k := u.element(b, index).kind
	if k == nil {
		return unbound
	}
	return k.seenAs[u.role].number
}

func (u *use) isShort(b *Bindings) bool {
	for index := range u.direct {
		if len(u.data(b, index)) < u.MinSize {
			return true
		}
	}
	return false
}

// tinySize returns the size of a lone buffer that is too small for some accesses, and otherwise 0. A machine would
// work on a padded copy of it, which other variables and threads would not see.
func (u *use) tinySize(b *Bindings) uint32 {
	if u.role != asBuffer || u.direct != 1 {
		return 0
	}
	size := len(u.data(b, 0))
	if size >= widestAccess {
		return 0
	}
	return uint32(size)
}

// A keyReader takes a key apart.
type keyReader string

func (r *keyReader) word() uint32 {
	word := binary.LittleEndian.Uint32([]byte((*r)[:4]))
	*r = (*r)[4:]
	return word
}

func (r *keyReader) next() (flags uint32, kinds []*kind) {
	flags = r.word()
	for range flags >> countShift {
		kinds = append(kinds, kindNumbered(r.word()))
	}
	return flags, kinds
}

// isPlainMemory reports whether the variable is a buffer or a texel buffer, and not the push constants.
func (u *use) isPlainMemory() bool {
	return u.binding != nil && (u.role == asBuffer || u.role == asImage && isTexelBuffer(u.Variable))
}

func isTexelBuffer(v *spirv.Variable) bool { return v.Type.Innermost().Image.Dim == grammar.DimBuffer }

// isAliased reports whether a use overlaps another, where one of the two is written. SPIR-V would let us assume
// that none does unless it is decorated so, but programs often bind one buffer as both input and output.
// Tables and device addresses are too many to search, so they count as overlapping all but uniform buffers.
func (f *Interface) isAliased(u *use, b *Bindings) bool {
	if !u.isPlainMemory() {
		return false
	}
	isUniform := u.binding.Type == UniformBuffer || u.binding.Type == UniformBufferDynamic
	if !isUniform && (f.shader.WritesAddresses || f.shader.Addresses && u.Written) {
		return true
	}
	for i := range f.uses {
		other := &f.uses[i]
		switch {
		case !other.isPlainMemory() || !u.Written && !other.Written:
		case u.direct == 0 || other.direct == 0:
			if !isUniform {
				return true
			}
		case u.overlaps(other, b):
			return true
		}
	}
	return false
}

func (u *use) overlaps(other *use, b *Bindings) bool {
	for i := range u.direct {
		for k := range other.direct {
			if (u != other || i != k) && alias.Overlap(u.data(b, i), other.data(b, k)) {
				return true
			}
		}
	}
	return false
}
