package marshal

import (
	"encoding/binary"
	"errors"

	"github.com/spvrun/spvrun/spirv"
)

// Words counts the 32-bit words of a value in which each scalar has one, or two for 64 bits.
func (p Place) Words() (n int) {
	switch {
	case p.isScalar():
		return (scalarSize(p.Type) + 3) / 4
	case p.Type.Kind != spirv.Struct:
		return int(min(int64(p.count(0))*int64(p.part(0).Words()), MaxBytes/4))
	}
	for i := range p.count(0) {
		n = min(n+p.part(i).Words(), MaxBytes/4)
	}
	return n
}

// AppendWords appends a Go value as its [Place.Words].
func (p Place) AppendWords(words []byte, value any) ([]byte, error) {
	data, err := p.Store(nil, value)
	if err != nil {
		return nil, err
	}
	err = p.eachScalar(0, func(s Place) error {
		var wide [8]byte
		binary.LittleEndian.PutUint64(wide[:], s.bits(data))
		words = append(words, wide[:4*s.Words()]...)
		return nil
	})
	return words, err
}

// LoadWords is the reverse of [Place.AppendWords], for a [Tight] layout.
func (p Place) LoadWords(words []byte, target any) error {
	if p.Type.Kind == spirv.Void {
		return errors.New("there is none")
	}
	var data []byte
	_ = p.eachScalar(0, func(s Place) error { // which fails only if this does
		data, words = append(data, words[:scalarSize(s.Type)]...), words[4*s.Words():]
		return nil
	})
	return p.Load(data, target)
}
