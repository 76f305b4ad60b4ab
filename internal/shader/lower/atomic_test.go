package lower_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

// A numberKind is a type that atomics work on.
type numberKind struct {
	name  string
	width int
}

func (k numberKind) signed(bits uint64) int64 { return int64(bits<<(64-k.width)) >> (64 - k.width) }

func (k numberKind) float(bits uint64) float64 {
	if k.width == 32 {
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}

func (k numberKind) bits(x float64) uint64 {
	if k.width == 32 {
		return uint64(math.Float32bits(float32(x)))
	}
	return math.Float64bits(x)
}

type atomicCase struct {
	op, operands string
	types        string // the first letters of the types that it takes
	next         func(k numberKind, old, x, expected uint64) uint64
}

var atomicCases = []atomicCase{
	{"IAdd", "%x", "u", func(_ numberKind, old, x, _ uint64) uint64 { return old + x }},
	{"ISub", "%x", "u", func(_ numberKind, old, x, _ uint64) uint64 { return old - x }},
	{"IIncrement", "", "u", func(_ numberKind, old, _, _ uint64) uint64 { return old + 1 }},
	{"IDecrement", "", "u", func(_ numberKind, old, _, _ uint64) uint64 { return old - 1 }},
	{"And", "%x", "u", func(_ numberKind, old, x, _ uint64) uint64 { return old & x }},
	{"Or", "%x", "u", func(_ numberKind, old, x, _ uint64) uint64 { return old | x }},
	{"Xor", "%x", "u", func(_ numberKind, old, x, _ uint64) uint64 { return old ^ x }},
	{"UMin", "%x", "u", func(_ numberKind, old, x, _ uint64) uint64 { return min(old, x) }},
	{"UMax", "%x", "u", func(_ numberKind, old, x, _ uint64) uint64 { return max(old, x) }},
	{"SMin", "%x", "u", func(k numberKind, old, x, _ uint64) uint64 { return uint64(min(k.signed(old), k.signed(x))) }},
	{"SMax", "%x", "u", func(k numberKind, old, x, _ uint64) uint64 { return uint64(max(k.signed(old), k.signed(x))) }},
	{"Load", "", "uf", func(_ numberKind, old, _, _ uint64) uint64 { return old }},
	{"Exchange", "%x", "uf", func(_ numberKind, _, x, _ uint64) uint64 { return x }},
	{"CompareExchange", "%c0 %x %expected", "u", func(_ numberKind, old, x, expected uint64) uint64 {
		if old == expected {
			return x
		}
		return old
	}},
	{"FAddEXT", "%x", "f", func(k numberKind, old, x, _ uint64) uint64 { return k.bits(k.float(old) + k.float(x)) }},
	{"FMinEXT", "%x", "f", func(k numberKind, old, x, _ uint64) uint64 {
		return k.bits(min(k.float(old), k.float(x)))
	}},
	{"FMaxEXT", "%x", "f", func(k numberKind, old, x, _ uint64) uint64 {
		return k.bits(max(k.float(old), k.float(x)))
	}},
}

const atomicLanes, atomicTargets = 70, 3

// atomicShader has each invocation work on target id mod 3. The buffer holds the targets, and then for each
// invocation its operand, which it replaces with what it found, and the value that it expects.
func atomicShader(c atomicCase, k numberKind, inWorkgroup bool) source {
	s := source{lanes: atomicLanes, notes: fmt.Sprintf(`OpDecorate %%numbers ArrayStride %d
OpDecorate %%Numbers Block
OpMemberDecorate %%Numbers 0 Offset 0
OpDecorate %%all DescriptorSet 0
OpDecorate %%all Binding 0`, k.width/8), types: `%numbers = OpTypeRuntimeArray %T
%Numbers = OpTypeStruct %numbers
%pNumbers = OpTypePointer StorageBuffer %Numbers
%pNumber = OpTypePointer StorageBuffer %T
%three = OpTypeArray %T %c3
%pThree = OpTypePointer Workgroup %three
%pShared = OpTypePointer Workgroup %T
%all = OpVariable %pNumbers StorageBuffer
%shared = OpVariable %pThree Workgroup`, body: `%which = OpUMod %u32 %id %c3
%twice = OpIAdd %u32 %id %id
%at = OpIAdd %u32 %twice %c3
%after = OpIAdd %u32 %at %c1
%own = OpAccessChain %pNumber %all %c0 %at
%second = OpAccessChain %pNumber %all %c0 %after
%x = OpLoad %T %own
%expected = OpLoad %T %second
%target = OpAccessChain %pNumber %all %c0 %which
`}
	atomic := "%found = OpAtomic" + c.op + " %T %target %c1 %c0 " + c.operands + "\nOpStore %own %found\n"
	if inWorkgroup {
		atomic = `%copy = OpAccessChain %pShared %shared %which
%start = OpLoad %T %target
OpAtomicStore %copy %c2 %c0 %start
OpControlBarrier %c2 %c2 %c0
` + strings.Replace(atomic, "%target", "%copy", 1) + "OpControlBarrier %c2 %c2 %c0\nOpCopyMemory %target %copy"
	}
	s.types, s.body = strings.ReplaceAll(s.types, "%T", "%"+k.name), strings.ReplaceAll(s.body+atomic, "%T", "%"+k.name)
	return s
}

func (k numberKind) words(numbers []uint64) (words []uint32) {
	for _, n := range numbers {
		words = append(words, uint32(n))
		if k.width == 64 {
			words = append(words, uint32(n>>32))
		}
	}
	return words
}

func TestAtomicsHappenInLaneOrder(t *testing.T) {
	for _, c := range atomicCases {
		for _, k := range []numberKind{{"u32", 32}, {"u64", 64}, {"f32", 32}, {"f64", 64}} {
			if !strings.Contains(c.types, k.name[:1]) {
				continue
			}
			t.Run(c.op+"/"+k.name, func(t *testing.T) {
				before, want := atomicNumbers(c, k)
				expect(t, atomicShader(c, k, false).shader(t), before, want, nil)
				expect(t, atomicShader(c, k, true).shader(t), before, want, nil)
			})
		}
	}
}

func atomicNumbers(c atomicCase, k numberKind) (before, want []uint32) {
	random, numbers := rand.New(rand.NewPCG(1, 2)), make([]uint64, atomicTargets+2*atomicLanes)
	for i := range numbers {
		numbers[i] = random.Uint64() >> (64 - k.width)
		if k.name[0] == 'f' {
			numbers[i] = k.bits(float64(random.IntN(2001)-1000) / 7)
		}
	}
	after := append([]uint64(nil), numbers...)
	for id := range atomicLanes {
		target, own := &after[id%atomicTargets], atomicTargets+2*id
		if id%2 == 0 { // half of the comparisons succeed
			numbers[own+1], after[own+1] = *target, *target
		}
		after[own], *target = *target, c.next(k, *target, numbers[own], numbers[own+1])<<(64-k.width)>>(64-k.width)
	}
	return k.words(numbers), k.words(after)
}
