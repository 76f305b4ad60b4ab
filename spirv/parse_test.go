package spirv

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/spvrun/spvrun/internal/shader/grammar"
)

// compute returns a module whose extra declarations start at line 9. With one line of them, its body is at line 12.
func compute(declarations, body string) string {
	return `OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 8 4 1
%void = OpTypeVoid
%fn = OpTypeFunction %void
%int = OpTypeInt 32 1
%one = OpConstant %int 1
` + declarations + `
%main = OpFunction %void None %fn
%entry = OpLabel
` + body + `
OpReturn
OpFunctionEnd
`
}

func annotated(annotations, module string) string {
	return strings.Replace(module, "%void =", annotations+"\n%void =", 1)
}

func parseOne(t testing.TB, data []byte) *Module {
	t.Helper()
	modules, err := Parse("t", data)
	if err != nil {
		t.Fatal(err)
	}
	return modules[0]
}

func chain(n int, format string) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format+"\n", i+1, i)
	}
	return b.String()
}

func TestErrors(t *testing.T) {
	lit := string(readFile(t, "lit.spv"))
	const leaf = "%f0 = OpFunction %void None %fn %l0 = OpLabel OpReturn OpFunctionEnd\n"
	tests := []struct{ name, input, want string }{
		{"empty", "", "t: not SPIR-V: the file holds no instructions"},
		{"picture", "\x89PNG\r\n\x1a\n\x00\x00", "t: not SPIR-V: it is neither"},
		{"GLSL", "#version 450\n", `t:1: expected a SPIR-V instruction such as OpCapability, found "#version"`},
		{"half a word", lit[:len(lit)-1], "t: truncated SPIR-V"},
		{"no end", lit[:len(lit)-4], "t: truncated SPIR-V: it ends inside function"},
		{"header only", lit[:20], "no entry point"},
		{"future version", lit[:5] + "\x07" + lit[6:], "t: SPIR-V 1.7 is not supported"},
		{"huge bound", lit[:15] + "\x7f" + lit[16:], "past the limit of 4194303"},
		{"unknown opcode", compute("", "OpFrob"), `t:12: unknown instruction "OpFrob"`},
		{"unknown enumerant", "OpCapability Shady", `t:1: OpCapability: unknown Capability "Shady"`},
		{"missing operand", compute("", "%x = OpIAdd %int %one"), "t:12: OpIAdd: too few operands: IdRef is missing"},
		{"extra raw operand", compute("", "!0x20000 1"), "t:12: OpNop: too many operands"},
		{"result of zero", compute("", "!0x30001 1 0"),
			"its result or result type is missing, zero or past the ID bound"},
		{"undefined", compute("", "%x = OpIAdd %int %one %y"), "t:12: %x = OpIAdd %int %one %y: %y is not defined"},
		{"used early", compute("", "%x = OpIAdd %int %one %x"), "%x is used before its definition"},
		{"defined twice", compute("%one = OpConstant %int 2", ""), "%one is already defined, at t:8"},
		{"value as type", compute("", "%x = OpUndef %one"), "%one is not a type declared before it"},
		{"cyclic type", compute("%s = OpTypeStruct %s", ""), "%s is used before its definition"},
		{"deep type", compute("%t0 = OpTypeBool\n"+chain(300, "%%t%d = OpTypeStruct %%t%d"), ""),
			"limit of 255 levels"},
		{"exploding type", compute("%t0 = OpTypeBool\n"+chain(40, "%%t%d = OpTypeStruct %%t%[2]d %%t%[2]d"), ""),
			"limit of 262144 members"},
		{"empty array", compute("%z = OpConstant %int 0 %a = OpTypeArray %int %z", ""), "its length 0 is not between"},
		{"short composite", compute("%v = OpTypeVector %int 2 %c = OpConstantComposite %v %one", ""),
			"vec2<i32> has 2 parts, not 1"},
		{"stray member", annotated("OpMemberDecorate %s 1 Offset 0", compute("%s = OpTypeStruct %int", "")),
			"is for member 1, but there are only 1"},
		{"open block", compute("", "%next = OpLabel"), "block %entry does not end in a branch or return"},
		{"branch to a value", compute("", "OpBranch %one %next = OpLabel"),
			"t:12: OpBranch %one: %one is not a block of this function"},
		{"recursion", compute("", "%r = OpFunctionCall %void %main"), "recursion: main calls itself"},
		{"wrong arguments", compute(leaf, "%r = OpFunctionCall %void %f0 %one"), "f0 takes 0 arguments, not 1"},
		{"foreign block", compute(leaf, "OpBranch %l0 %next = OpLabel"), "%l0 belongs to another function"},
		{"deep calls", compute(leaf+chain(2000,
			"%%f%d = OpFunction %%void None %%fn %%l%[1]d = OpLabel %%r%[1]d = OpFunctionCall %%void %%f%[2]d OpReturn "+
				"OpFunctionEnd"), ""), "limit of 1024 levels"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			if _, err := Parse("t", []byte(tt.input)); err == nil || !strings.Contains(err.Error(), tt.want) {
				t.Errorf("got %v, want %q", err, tt.want)
			}
		})
	}
}

func TestEitherByteOrder(t *testing.T) {
	little := readFile(t, "lit.spv")
	big := slices.Clone(little)
	for word := range slices.Chunk(big, 4) {
		slices.Reverse(word)
	}
	a, b := parseOne(t, little), parseOne(t, big)
	for i := range a.Instructions {
		got, want := b.Disassemble(&b.Instructions[i]), a.Disassemble(&a.Instructions[i])
		if got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	}
}

func TestForwardPointerAndGroups(t *testing.T) {
	m := parseOne(t, []byte(annotated("OpDecorate %g Offset 8 %g = OpDecorationGroup OpGroupMemberDecorate %g %node 1",
		compute(
			`OpTypeForwardPointer %link PhysicalStorageBuffer
		%node = OpTypeStruct %int %link
		%link = OpTypePointer PhysicalStorageBuffer %node
		%private = OpTypePointer Private %node
		%head = OpVariable %private Private`, ""))))
	node := m.Variables[0].Type
	next := node.Members[1]
	if next.Type.Elem != node || next.Offset != 8 || next.Type.String() != "ptr<PhysicalStorageBuffer, node>" {
		t.Errorf("got %+v", next)
	}
}

func TestBlocks(t *testing.T) {
	m := parseOne(t, []byte(compute("%long = OpTypeInt 64 1",
		"%s = OpUndef %long OpSelectionMerge %end None OpSwitch %s %end -1 %case %case = OpLabel OpBranch %end "+
			"%end = OpLabel")))
	blocks := m.EntryPoints[0].Function.Blocks
	if len(blocks) != 3 || len(blocks[0].Body) != 1 || m.Block(blocks[0].Merge.ID(0)) != blocks[2] {
		t.Fatalf("got %+v", blocks)
	}
	got, want := m.Cases(blocks[0].Terminator), []Case{{1<<64 - 1, blocks[1].ID}}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestSourcePositions(t *testing.T) {
	for _, name := range []string{"lit.spv", "lit.debug.spv"} {
		m := parseOne(t, readFile(t, name))
		in := &m.Instructions[slices.IndexFunc(m.Instructions, func(in Instruction) bool {
			return in.Op == grammar.OpAtomicIAdd
		})]
		place, text := m.Locate(in), m.SourceLine(m.Position(in))
		if place != "lit.frag:28" || text != "\tatomicAdd(counter.hits, 1);" {
			t.Errorf("%s: got %s, %q", name, place, text)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range []string{string(readFile(f, "lit.spvasm")),
		compute("%two = OpSpecConstantOp %int IAdd %one %one", "OpSwitch %one %a 1 %a %a = OpLabel")} {
		binary, err := Assemble("t", []byte(text), latest)
		if err != nil {
			f.Fatal(err)
		}
		f.Add([]byte(text))
		f.Add(binary)
	}
	f.Add(readFile(f, "lit.debug.spv"))
	f.Fuzz(func(t *testing.T, data []byte) {
		modules, _ := Parse("t", data)
		for _, m := range modules {
			for i := range m.Instructions {
				in := &m.Instructions[i]
				m.SourceLine(m.Position(in))
				m.EachID(in, func(id ID) {
					if m.Def(id) == nil {
						t.Fatalf("%s was accepted", m.Disassemble(in))
					}
				})
			}
			for _, e := range m.EntryPoints {
				if _, err := json.Marshal(e.Reflect()); err != nil {
					t.Fatal(err)
				}
			}
		}
	})
}

func BenchmarkParse(b *testing.B) {
	for _, name := range []string{"lit.spv", "lit.spvasm"} {
		data := readFile(b, name)
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(data)))
			for b.Loop() {
				parseOne(b, data)
			}
		})
	}
}
