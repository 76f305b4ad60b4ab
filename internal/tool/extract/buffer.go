package extract

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
	"unsafe"

	"github.com/spvrun/spvrun/internal/gpu/program"
)

// A part is some memory that shaders can reach.
type part struct {
	name      string
	memory    []byte
	isWritten bool
}

// A buffer is a BUFFER: parts that overlap, joined so that a write through one still shows in the others.
type buffer = part

func startOf(memory []byte) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(memory))) }

func (p *part) end() uintptr { return startOf(p.memory) + uintptr(len(p.memory)) }

// declareBuffers takes parts that are not empty.
func (s *script) declareBuffers(parts []part) {
	slices.SortStableFunc(parts, func(a, b part) int { return cmp.Compare(startOf(a.memory), startOf(b.memory)) })
	var last *buffer
	for _, p := range parts {
		if last == nil || startOf(p.memory) >= last.end() {
			last = &p
			s.buffers = append(s.buffers, last)
			continue
		}
		size := max(p.end(), last.end()) - startOf(last.memory)
		last.memory = unsafe.Slice(unsafe.SliceData(last.memory), size)
		last.name = min(last.name, p.name)
		last.isWritten = last.isWritten || p.isWritten
	}
	// Where memory lies differs from run to run, and a script should not.
	slices.SortFunc(s.buffers, func(a, b *buffer) int { return cmp.Compare(a.name, b.name) })
	for _, b := range s.buffers {
		s.declareBuffer(b.name, b.memory)
	}
}

// locate returns the buffer that has some declared memory, and the options of a BIND that select it.
func (s *script) locate(memory []byte) (name, within string) {
	start := startOf(memory)
	i := slices.IndexFunc(s.buffers, func(b *buffer) bool { return startOf(b.memory) <= start && start < b.end() })
	b := s.buffers[i]
	if offset := start - startOf(b.memory); offset > 0 {
		within = fmt.Sprint(" DESCRIPTOR_OFFSET ", offset)
	}
	// With no range, a script would pad a buffer that is shorter than its block, and hide reads past its end.
	return b.name, within + fmt.Sprint(" DESCRIPTOR_RANGE ", len(memory))
}

// declareBuffer counts in words where it can.
func (s *script) declareBuffer(name string, data []byte) {
	if len(data)%4 == 0 {
		s.declareIntegers(name, data, 4)
	} else {
		s.declareIntegers(name, data, 1)
	}
}

func (s *script) declareIntegers(name string, data []byte, size int) {
	path := s.addFile(name+".bin", data)
	s.declarations.line("BUFFER %s DATA_TYPE uint%d SIZE %d FILE BINARY %s", name, 8*size, len(data)/size, path)
}

// An addressedPart is a buffer that has a device address.
type addressedPart struct {
	part
	address uint64
}

// addressedParts returns the buffers that pointers may lead to: those whose addresses stand in the push constants,
// in the specialization constants, in the bound parts, or in one another.
func (s *script) addressedParts(bound []part, push []byte) (found []addressedPart) {
	addresses := s.bindings.Addresses
	hasPointers := slices.ContainsFunc(s.stages, func(stage *program.Stage) bool { return stage.Addresses })
	if addresses == nil || !hasPointers {
		return nil
	}
	isWritten := slices.ContainsFunc(s.stages, func(stage *program.Stage) bool { return stage.WritesAddresses })
	waiting := [][]byte{push, s.constantBytes()}
	for _, p := range bound {
		waiting = append(waiting, p.memory)
	}
	isFound := map[uint64]bool{}
	for ; len(waiting) > 0; waiting = waiting[1:] {
		// A pair of words may hold an address too, so one can start at any word.
		for rest := waiting[0]; len(rest) >= 8; rest = rest[4:] {
			memory, address := addresses.Lookup(binary.LittleEndian.Uint64(rest))
			if len(memory) > 0 && !isFound[address] {
				isFound[address] = true
				name := fmt.Sprint("address", address>>32)
				found = append(found, addressedPart{part{name, memory, isWritten}, address})
				waiting = append(waiting, memory)
			}
		}
	}
	return found
}

func (s *script) constantBytes() (data []byte) {
	for _, stage := range s.stages {
		for _, c := range stage.Reflect().SpecConstants {
			bits, _ := stage.Constant(c.ID)
			data = binary.LittleEndian.AppendUint64(data, bits)
		}
	}
	return data
}
