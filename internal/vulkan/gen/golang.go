package main

import (
	"fmt"
	"go/format"
	"slices"
	"strings"
)

// goFiles returns the generated files of package vk.
func goFiles(a *api) (map[string][]byte, error) {
	files := map[string][]byte{}
	for name, write := range map[string]func(*source, *api){
		"vk/enums_gen.go":    goEnums,
		"vk/structs_gen.go":  goStructs,
		"vk/commands_gen.go": goCommands,
	} {
		var s source
		s.line("%spackage vk\n", generatedNotice)
		write(&s, a)
		text, err := format.Source(s.text)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		files[name] = text
	}
	return files, nil
}

var goConstantValues = map[string]string{
	"(~0U)": "1<<32 - 1", "(~1U)": "1<<32 - 2", "(~2U)": "1<<32 - 3", "(~0ULL)": "1<<64 - 1",
}

func goEnums(s *source, a *api) {
	s.line("const (")
	for _, c := range a.constants {
		value, ok := goConstantValues[c.Value]
		if !ok {
			value = strings.TrimSuffix(c.Value, "F")
		}
		s.line("%s = %s", constantName(c.Name), value)
	}
	s.line(")\n")
	for _, t := range a.types {
		switch {
		case t.name == "VkStructureType":
		case t.kind == handle || t.kind == dispatchable:
			s.line("type %s uint64\n", t.goName)
		case t.kind == enum:
			s.line("type %s int32\n", t.goName)
			goValues(s, a, t, "%d")
			goEnumNames(s, t)
		case t.kind == flags:
			s.line("type %s uint%d\n", t.goName, 8*t.size)
			goValues(s, a, t, "%#x")
		}
	}
	s.line("// ExtensionRevision returns the revision of an extension, or 0 if the protocol does not carry it.")
	s.line("func ExtensionRevision(name string) uint32 {\nswitch name {")
	for _, e := range a.extensions {
		s.line("case %q: return %s", e.name, e.revision)
	}
	s.line("}\nreturn 0\n}")
}

func goValues(s *source, a *api, t *dataType, verb string) {
	if len(t.values) == 0 {
		return
	}
	s.line("const (")
	for _, v := range t.values {
		name := constantName(v.name)
		if a.typeByName["Vk"+name] != nil || a.commandByName["vk"+name] != nil {
			name += "Bit"
		}
		s.line("%s %s = "+verb, name, t.goName, v.value)
	}
	s.line(")\n")
}

func goEnumNames(s *source, t *dataType) {
	s.line("func (v %s) String() string {\nreturn enumName(int32(v), %q, `", t.goName, t.name)
	for _, v := range t.values {
		s.line("%d %s", v.value, v.name)
	}
	s.line("`)\n}\n")
}

func goStructs(s *source, a *api) {
	var chained []*dataType
	for _, t := range a.types {
		switch t.kind {
		case union:
			s.line("type %s [%d]uint32\n", t.goName, t.size/4)
		case structure:
			s.line("type %s struct {", t.goName)
			if len(t.extendedBy) > 0 {
				s.line("Next Chain")
			}
			for _, f := range t.wireFields() {
				s.line("%s %s", f.goName(), f.goType())
			}
			s.line("}\n")
		}
		if t.isSentInChain || t.isReceivedInChain {
			chained = append(chained, t)
		}
	}
	tags := a.dataType("VkStructureType").values
	tag := func(t *dataType) int64 {
		return tags[slices.IndexFunc(tags, func(v enumerant) bool { return v.name == t.tag })].value
	}
	for _, t := range chained {
		s.line("func (*%s) structureType() uint32 { return %d }", t.goName, tag(t))
	}
	s.line("\nfunc newLink(structureType uint32) Link {\nswitch structureType {")
	for _, t := range chained {
		s.line("case %d: return new(%s)", tag(t), t.goName)
	}
	s.line("}\nreturn nil\n}")
}

func (f *field) goType() string {
	switch f.shape {
	case text, textArray:
		return "string"
	case texts:
		return "[]string"
	case address:
		return "HostAddress"
	case counted, boundedArray:
		return "[]" + f.typ.goName
	case optional:
		return "*" + f.typ.goName
	}
	var extents string
	for _, n := range f.extents {
		extents += fmt.Sprintf("[%d]", n)
	}
	return extents + f.typ.goName
}

func goCommands(s *source, a *api) {
	commands := a.sentCommands()
	for op, c := range commands {
		name := c.goName()
		s.line("type %s struct {", name)
		for _, f := range c.params {
			if f.shape != omitted {
				s.line("%s %s %s", f.goName(), f.goType(), goTag(c, f))
			}
		}
		if c.returnsValue() {
			s.line("Returned %s `vk:\"out\"`", c.returns.goName)
		}
		s.line("}\n")
		s.line("func (*%s) Op() Op { return %d }\n", name, op)
		s.line("func (c *%s) Call(receiver Receiver) error {", name)
		s.line("if r, ok := receiver.(interface{ %[1]s(*%[1]s) error }); ok {\nreturn r.%[1]s(c)\n}", name)
		s.line("return ErrUnhandled\n}\n")
	}
	s.line("// OpCount is the number of commands.\nconst OpCount = %d\n", len(commands))
	s.line("// New returns the empty arguments of a command, or nil if there is no such command.")
	s.line("func (op Op) New() Command {\nswitch op {")
	for op, c := range commands {
		s.line("case %d: return new(%s)", op, c.goName())
	}
	s.line("}\nreturn nil\n}")
}

func goTag(c *command, f *field) string {
	switch {
	case c.returnsHandles(f):
		return "`vk:\"new,out\"`"
	case f.isUpdated():
		return "`vk:\"in,out\"`"
	case f.role == newHandle:
		return "`vk:\"new\"`"
	case f.role == output:
		return "`vk:\"out\"`"
	}
	return ""
}
