package spirv

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"os"

	"github.com/spvrun/spvrun/internal/base/unsupported"
	"github.com/spvrun/spvrun/internal/shader/grammar"
)

// Limits on what is read. Those on IDs and nesting are the universal limits of the SPIR-V specification.
const (
	maxFileSize     = 128 << 20
	maxInstructions = 1 << 21
	maxBound        = 1<<22 - 1
	maxTypeDepth    = 255
	maxTypeParts    = 1 << 18
	maxCallDepth    = 1024
	maxEntryPoints  = 4096
	maxDecorations  = 1 << 22
)

const (
	magic       = 0x07230203
	headerWords = 5
)

// Load reads and parses a file.
func Load(path string) ([]*Module, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	var data bytes.Buffer
	if info, err := file.Stat(); err == nil {
		if err := checkSize(path, info.Size()); err != nil {
			return nil, err
		}
		data.Grow(int(info.Size()) + bytes.MinRead)
	}
	if _, err := data.ReadFrom(io.LimitReader(file, maxFileSize+1)); err != nil {
		return nil, err
	}
	return Parse(path, data.Bytes())
}

// Parse reads a binary module, or assembly text holding one module or several,
// each from a line "; SPIR-V". The name is used in messages.
func Parse(name string, data []byte) ([]*Module, error) {
	if err := checkSize(name, int64(len(data))); err != nil {
		return nil, err
	}
	listings, err := read(name, data)
	if err != nil {
		return nil, err
	}
	modules := make([]*Module, len(listings))
	for i, l := range listings {
		if modules[i], err = decode(name, l); err != nil {
			return nil, err
		}
	}
	return modules, nil
}

func checkSize(name string, size int64) error {
	if size > maxFileSize {
		return fmt.Errorf("%s: the file is larger than the limit of %d MiB for a shader", name, maxFileSize>>20)
	}
	return nil
}

// listing is a module's words, and what its assembly text adds to them.
type listing struct {
	words  []uint32
	lines  []int32  // by word, for the first of each instruction
	labels []string // by ID
}

// IsBinary reports whether data starts as a binary module does, in either byte order.
func IsBinary(data []byte) bool {
	return len(data) >= 4 && (binary.LittleEndian.Uint32(data) == magic || binary.BigEndian.Uint32(data) == magic)
}

// Binary returns the module as a little-endian .spv file.
func (m *Module) Binary() []byte {
	data := make([]byte, 0, 4*len(m.words))
	for _, word := range m.words {
		data = binary.LittleEndian.AppendUint32(data, word)
	}
	return data
}

func read(name string, data []byte) ([]listing, error) {
	if !IsBinary(data) {
		return assemble(name, data, latest)
	}
	littleEndian := binary.LittleEndian.Uint32(data) == magic
	if len(data)%4 != 0 || len(data) < 4*headerWords {
		return nil, fmt.Errorf("%s: truncated SPIR-V: %d bytes are not a header and whole words", name, len(data))
	}
	words := make([]uint32, len(data)/4)
	for i := range words {
		if littleEndian {
			words[i] = binary.LittleEndian.Uint32(data[4*i:])
		} else {
			words[i] = binary.BigEndian.Uint32(data[4*i:])
		}
	}
	return []listing{{words: words}}, nil
}

var latest = Version{1, 6}

func (v Version) String() string { return fmt.Sprintf("%d.%d", v.Major, v.Minor) }

func decode(name string, l listing) (*Module, error) {
	m := &Module{
		Name:    name,
		Version: Version{uint8(l.words[1] >> 16), uint8(l.words[1] >> 8)},
		Bound:   ID(l.words[3]),
		words:   l.words,
		labels:  l.labels,
		defs:    make([]definition, 1),
	}
	if m.Version.Major != latest.Major || m.Version.Minor > latest.Minor {
		return nil, fmt.Errorf("%w, only 1.0 to %v", unsupported.Feature("%s: SPIR-V %v", name, m.Version), latest)
	}
	if m.Bound > maxBound {
		return nil, fmt.Errorf("%s: the ID bound %d is past the limit of %d", name, m.Bound, maxBound)
	}
	if err := m.split(l); err != nil {
		return nil, err
	}
	if err := m.indexResults(); err != nil {
		return nil, err
	}
	if err := m.resolve(); err != nil {
		return nil, err
	}
	return m, nil
}

func countInstructions(words []uint32) (int, error) {
	count := 0
	for at := headerWords; at < len(words); count++ {
		op, size := grammar.Op(words[at]), int(words[at]>>16)
		switch {
		case size == 0:
			return 0, fmt.Errorf("instruction %d, at byte %d, has a word count of 0", count, 4*at)
		case size > len(words)-at:
			return 0, fmt.Errorf("truncated SPIR-V: instruction %d (%v), at byte %d, runs past the end",
				count, op, 4*at)
		case count == maxInstructions:
			return 0, fmt.Errorf("the module is past the limit of %d instructions", maxInstructions)
		}
		at += size
	}
	return count, nil
}

// split cuts the words into instructions, and takes the result type and result off each.
func (m *Module) split(l listing) error {
	count, err := countInstructions(l.words)
	if err != nil {
		return fmt.Errorf("%s: %w", m.Name, err)
	}
	m.Instructions = make([]Instruction, count)
	at := headerWords
	for i := range m.Instructions {
		in, end := &m.Instructions[i], at+int(l.words[at]>>16)
		in.Op, in.Index = grammar.Op(l.words[at]), int32(i)
		if l.lines != nil {
			in.Line = l.lines[at]
		}
		syntax, known := in.Op.Operands()
		if !known {
			return m.Errorf(in, "unknown opcode %d", uint16(in.Op))
		}
		args := l.words[at+1 : end : end]
		for _, operand := range syntax[:len(syntax)-len(withoutResult(syntax))] {
			if len(args) == 0 || args[0] == 0 || ID(args[0]) >= m.Bound {
				return m.Errorf(in, "its result or result type is missing, zero or past the ID bound %d", m.Bound)
			}
			if operand.Kind == grammar.KindIdResult {
				in.Result = ID(args[0])
			} else {
				in.typeID = ID(args[0])
			}
			args = args[1:]
		}
		in.Args, at = args, end
	}
	return nil
}

// indexResults sizes the index by the IDs in use, so that a loose bound costs nothing.
func (m *Module) indexResults() error {
	count, highest := 0, ID(0)
	for i := range m.Instructions {
		id := m.Instructions[i].Result
		if id != 0 {
			count, highest = count+1, max(highest, id)
		}
	}
	m.index, m.defs = make([]int32, highest+1), make([]definition, count+1)
	next := int32(1)
	for i := range m.Instructions {
		in := &m.Instructions[i]
		if in.Result == 0 {
			continue
		}
		first := m.Def(in.Result)
		if first != nil {
			return m.Errorf(in, "%s is already defined, at %s", m.reference(in.Result), m.place(first))
		}
		m.index[in.Result], m.defs[next].inst = next, in
		next++
	}
	return nil
}
