package shadergen

import (
	"fmt"
	"math"
	"strings"

	"github.com/spvrun/spvrun/internal/shader/numeric"
	"github.com/spvrun/spvrun/internal/testkit/oracle"
)

const header = `OpCapability Shader
OpCapability Int8
OpCapability Int16
OpCapability Int64
OpCapability Float16
OpCapability Float64
%%glsl = OpExtInstImport "GLSL.std.450"
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %[1]v "main" %%invocation %%group %%input %%output%[2]s
OpExecutionMode %[1]v LocalSize %[3]d 1 1
OpDecorate %%invocation BuiltIn GlobalInvocationId
OpDecorate %%group BuiltIn WorkgroupId
OpDecorate %%words ArrayStride 4
OpDecorate %%buffer Block
OpMemberDecorate %%buffer 0 Offset 0
OpDecorate %%input DescriptorSet 0
OpDecorate %%input Binding 0
OpDecorate %%input NonWritable
OpDecorate %%output DescriptorSet 0
OpDecorate %%output Binding 1
%%void = OpTypeVoid
%%bool = OpTypeBool
%%int8 = OpTypeInt 8 0
%%int16 = OpTypeInt 16 0
%%int32 = OpTypeInt 32 0
%%int64 = OpTypeInt 64 0
%%float16 = OpTypeFloat 16
%%float32 = OpTypeFloat 32
%%float64 = OpTypeFloat 64
%%xyz = OpTypeVector %%int32 3
%%builtin = OpTypePointer Input %%xyz
%%invocation = OpVariable %%builtin Input
%%group = OpVariable %%builtin Input
%%words = OpTypeRuntimeArray %%int32
%%buffer = OpTypeStruct %%words
%%bound = OpTypePointer StorageBuffer %%buffer
%%input = OpVariable %%bound StorageBuffer
%%output = OpVariable %%bound StorageBuffer
`

func (v *value) String() string    { return fmt.Sprintf("%%v%d", v.id) }
func (b *block) String() string    { return fmt.Sprintf("%%b%d", b.id) }
func (f *function) String() string { return fmt.Sprintf("%%f%d", f.id) }

func typeName(t numeric.Type) string {
	if t == 0 {
		return "%void"
	}
	return "%" + t.String()
}

// declare returns the name of a type or null constant, declaring it the first time.
func (g *generator) declare(format string, args ...any) string {
	definition := fmt.Sprintf(format, args...)
	if g.declared[definition] == "" {
		g.declared[definition] = fmt.Sprintf("%%d%d", g.newID())
		fmt.Fprintln(&g.declarations, g.declared[definition], "=", definition)
	}
	return g.declared[definition]
}

func (g *generator) pointerType(storage, pointee string) string {
	return g.declare("OpTypePointer %s %s", storage, pointee)
}

// literal spells a constant. Floats that the generator makes are finite.
func literal(t numeric.Type, bits uint64) string {
	switch {
	case t == numeric.Bool:
		return []string{"OpConstantFalse", "OpConstantTrue"}[bits] + " %bool"
	case t.IsFloat():
		return fmt.Sprintf("OpConstant %s %x", typeName(t), oracle.Decode(t, bits))
	}
	return fmt.Sprintf("OpConstant %s %d", typeName(t), bits)
}

func isFinite(t numeric.Type, bits uint64) bool {
	return !t.IsFloat() || math.Abs(oracle.Decode(t, bits)) <= math.MaxFloat64
}

func (g *generator) source() string {
	var code, globals strings.Builder
	for _, f := range g.functions {
		g.writeFunction(&code, f)
	}
	for _, v := range g.globals {
		fmt.Fprint(&globals, " ", v.pointer)
	}
	return fmt.Sprintf(header, g.main, globals.String(), g.WorkgroupSize) + g.declarations.String() + code.String()
}

func (g *generator) writeFunction(w *strings.Builder, f *function) {
	var types, params string
	parameter := func(v *value, typ string) {
		types, params = types+" "+typ, params+fmt.Sprintln(v, "= OpFunctionParameter", typ)
	}
	for _, p := range f.params {
		parameter(p, typeName(p.typ))
	}
	if r := f.reference; r != nil {
		parameter(r.pointer, g.pointerType(r.storage, typeName(r.pointer.typ)))
	}
	fmt.Fprintln(w, f, "= OpFunction", typeName(f.result), "None",
		g.declare("OpTypeFunction %s%s", typeName(f.result), types))
	w.WriteString(params)
	for _, b := range f.blocks {
		b.write(w)
	}
	w.WriteString("OpFunctionEnd\n")
}

func (b *block) write(w *strings.Builder) {
	fmt.Fprintln(w, b, "= OpLabel")
	for _, p := range b.phis {
		fmt.Fprint(w, p.result, " = OpPhi ", typeName(p.result.typ))
		for i, from := range p.from {
			fmt.Fprint(w, " ", from, " ", b.preds[i])
		}
		w.WriteByte('\n')
	}
	for _, in := range b.body {
		fmt.Fprintln(w, in.text)
	}
	fmt.Fprintln(w, b.exit)
}
