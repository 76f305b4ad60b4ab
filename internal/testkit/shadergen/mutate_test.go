package shadergen_test

import (
	"encoding/binary"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/testkit/shadergen"
	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/spirv"
)

const headerWords = 5

// An original is a module, taken apart.
type original struct {
	module       *spirv.Module
	header       []uint32
	instructions [][]uint32
}

// originals returns some random shaders, and the modules that this repository's tests and examples use.
// Those in this package's testdata each hold a kind of fault that fuzzing has found.
func originals(t testing.TB) (all []original) {
	add := func(name string, data []byte) {
		var err error
		if !spirv.IsBinary(data) {
			data, err = spirv.Assemble(name, data, spirv.Version{Major: 1, Minor: 6})
			must(t, err)
		}
		modules, err := spirv.Parse(name, data)
		must(t, err)
		words := make([]uint32, len(data)/4)
		for i := range words {
			words[i] = binary.LittleEndian.Uint32(data[4*i:])
		}
		o := original{module: modules[0], header: words[:headerWords]}
		for words = words[headerWords:]; len(words) > 0; words = words[words[0]>>16:] {
			o.instructions = append(o.instructions, words[:words[0]>>16])
		}
		all = append(all, o)
	}
	for seed := range uint64(16) {
		add("random", []byte(shadergen.Generate(seed).Source))
	}
	for _, folders := range []string{
		"../../*/*/testdata",
		"../../../*/testdata",
		"../../../testdata/*",
		"../../../examples/*",
	} {
		paths, err := filepath.Glob(folders + "/*.spv*")
		must(t, err)
		for _, path := range paths {
			data, err := os.ReadFile(path)
			must(t, err)
			add(path, data)
		}
	}
	return all
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A mutant is a module under change. Most changes keep it readable, so that it gets as far as running.
type mutant struct {
	original
	*rand.Rand
}

// editBytes is how many bytes of a fuzzer's input seed one change.
const editBytes = 4

func (o original) mutate(edits []byte) []byte {
	const maxEdits = 8
	m := mutant{original: o}
	m.instructions = slices.Clone(o.instructions)
	for edits = edits[:min(len(edits), maxEdits*editBytes)]; len(edits) >= editBytes; edits = edits[editBytes:] {
		m.Rand = rand.New(rand.NewPCG(uint64(binary.LittleEndian.Uint32(edits)), 0))
		change := []func(words []uint32) bool{
			m.rewire, m.rewire, m.rewire, m.rewireFreely, m.setLiteral, m.setLiteral, m.swapOpcode, m.nudge, m.move,
		}[m.IntN(9)]
		for range 100 {
			at := m.IntN(len(m.instructions))
			m.instructions[at] = slices.Clone(m.instructions[at])
			if change(m.instructions[at]) {
				break
			}
		}
	}
	return interp.Bytes(slices.Concat(m.header, slices.Concat(m.instructions...)))
}

func opcode(words []uint32) grammar.Op { return grammar.Op(words[0]) }

// operand picks a word that is not the opcode or the result, or returns nil.
func (m *mutant) operand(words []uint32) *uint32 {
	syntax, _ := opcode(words).Operands()
	isText := slices.ContainsFunc(syntax, func(o grammar.Operand) bool { return o.Kind == grammar.KindLiteralString })
	i := m.IntN(len(words))
	if i == 0 || isText || i <= len(syntax) && syntax[i-1].Kind == grammar.KindIdResult {
		return nil
	}
	return &words[i]
}

// replaceID points an operand at another instruction that suits.
func (m *mutant) replaceID(words []uint32, suits func(old, other *spirv.Instruction) bool) bool {
	word := m.operand(words)
	if word == nil || m.module.Def(spirv.ID(*word)) == nil {
		return false
	}
	old, all := m.module.Def(spirv.ID(*word)), m.module.Instructions
	for range 50 {
		reach := 1 << m.IntN(10)
		other := &all[min(max(int(old.Index)+m.IntN(2*reach)-reach, 0), len(all)-1)]
		if other.Result != 0 && other != old && suits(old, other) {
			*word = uint32(other.Result)
			return true
		}
	}
	return false
}

// rewire swaps in a value of the same type, or a label or type of the same kind.
func (m *mutant) rewire(words []uint32) bool {
	return m.replaceID(words, func(old, other *spirv.Instruction) bool {
		return old.Type == other.Type && (old.Type != nil || old.Op == other.Op)
	})
}

func (m *mutant) rewireFreely(words []uint32) bool {
	return m.replaceID(words, func(_, _ *spirv.Instruction) bool { return true })
}

// setLiteral gives a constant, stride, offset, size or index an extreme value.
func (m *mutant) setLiteral(words []uint32) bool {
	switch opcode(words) {
	case grammar.OpConstant, grammar.OpSpecConstant, grammar.OpDecorate, grammar.OpMemberDecorate,
		grammar.OpExecutionMode, grammar.OpTypeInt,
		grammar.OpTypeFloat, grammar.OpTypeVector, grammar.OpTypeMatrix, grammar.OpCompositeExtract,
		grammar.OpCompositeInsert, grammar.OpVectorShuffle:
		power := uint32(1) << m.IntN(32)
		extremes := []uint32{0, m.Uint32N(40), power, power - 1, -power, m.Uint32(), 0x7f800000, 0x7fffffff, 0xffffffff}
		words[len(words)-1] = extremes[m.IntN(len(extremes))]
		return true
	}
	return false
}

// swapOpcode picks another instruction that has the same grammar.
func (m *mutant) swapOpcode(words []uint32) bool {
	if opcode(words) == grammar.OpExtInst && len(words) > 4 {
		words[4] = m.Uint32N(uint32(grammar.GLSLNClamp) + 1)
		return true
	}
	syntax, _ := opcode(words).Operands()
	for range 20 {
		op := []grammar.Op{opcode(words) + grammar.Op(m.IntN(17)) - 8, grammar.Op(m.IntN(int(grammar.OpPtrDiff)))}[m.IntN(2)]
		if other, ok := op.Operands(); ok && op != opcode(words) && slices.Equal(syntax, other) {
			words[0] = words[0]&^0xffff | uint32(op)
			return true
		}
	}
	return false
}

func (m *mutant) nudge(words []uint32) bool {
	word := m.operand(words)
	if word != nil {
		*word += m.Uint32N(9) - 4
	}
	return word != nil
}

// move takes any instruction out, and puts it back nearby, twice, or not at all.
func (m *mutant) move([]uint32) bool {
	from := m.IntN(len(m.instructions))
	words := m.instructions[from]
	m.instructions = slices.Delete(m.instructions, from, from+1)
	for range m.IntN(3) {
		m.instructions = slices.Insert(m.instructions, min(max(from+m.IntN(21)-10, 0), len(m.instructions)), words)
	}
	return true
}
