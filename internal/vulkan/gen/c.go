package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// addCFiles adds the generated files of the shim.
func addCFiles(files map[string][]byte, a *api, root string) error {
	handwritten, err := handwrittenCommands(filepath.Join(root, "shim", "c"))
	if err != nil {
		return err
	}
	for name, write := range map[string]func(*source){
		"types_gen.h":    func(s *source) { cTypes(s, a, handwritten) },
		"structs_gen.c":  func(s *source) { cStructs(s, a) },
		"commands_gen.c": func(s *source) { cCommands(s, a); cTables(s, a, handwritten) },
	} {
		s := source{[]byte(generatedNotice)}
		write(&s)
		files["shim/c/"+name] = s.text
	}
	return nil
}

// handwrittenCommands finds the commands that the shim defines under their own names.
// The program calls those, and not the generated send_ functions.
func handwrittenCommands(folder string) (map[string]bool, error) {
	paths, err := filepath.Glob(filepath.Join(folder, "*.c"))
	if err != nil {
		return nil, err
	}
	definition := regexp.MustCompile(`(?m)^static \w+ (vk[A-Z]\w+)\(`)
	found := map[string]bool{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		for _, match := range definition.FindAllSubmatch(text, -1) {
			found[string(match[1])] = true
		}
	}
	return found, nil
}

func cTypes(s *source, a *api, handwritten map[string]bool) {
	for _, name := range unusedTypes {
		s.line("typedef struct %[1]s %[1]s;", name)
	}
	for _, c := range a.constants {
		s.line("#define %s %s", c.Name, c.Value)
	}
	for _, t := range a.types {
		switch t.kind {
		case enum:
			s.line("typedef int32_t %s;", t.name)
		case flags, handle:
			s.line("typedef uint%d_t %s;", 8*t.size, t.name)
		case dispatchable:
			s.line("typedef struct %[1]s_T *%[1]s;", t.name)
		default:
			cStruct(s, t)
		}
		for _, v := range t.values {
			s.line("#define %s %d", v.name, v.value)
		}
	}
	for _, c := range a.commands {
		if handwritten[c.name] {
			s.line("static %s;", c.cSignature(""))
		}
	}
}

func cStruct(s *source, t *dataType) {
	keyword := "struct"
	if t.kind == union {
		keyword = "union"
	}
	s.line("typedef %s {", keyword)
	for _, f := range t.fields {
		s.line("  %s;", f.cDeclaration())
	}
	s.line("} %s;", t.name)
	s.line(`_Static_assert(sizeof(%s) == %d, "");`, t.name, t.size)
}

func (f *field) cDeclaration() string {
	declaration := f.typ.name + " " + strings.Repeat("*", f.pointers) + f.name
	if f.shape == texts || f.pointers == 2 && f.isConst {
		declaration = f.typ.name + " *const *" + f.name
	}
	if f.isConst {
		declaration = "const " + declaration
	}
	for _, n := range f.extents {
		declaration += fmt.Sprintf("[%d]", n)
	}
	return declaration
}

func (c *command) cSignature(prefix string) string {
	params := make([]string, len(c.params))
	for i, f := range c.params {
		params[i] = f.cDeclaration()
	}
	return fmt.Sprintf("%s %s%s(%s)", c.returns.name, prefix, c.name, strings.Join(params, ", "))
}

// cTables writes the instance's extensions, and the entry points in the order of their names.
func cTables(s *source, a *api, handwritten map[string]bool) {
	s.line("static const VkExtensionProperties instance_extensions[] = {")
	for _, e := range a.extensions {
		if e.ofInstance {
			s.line("  {%q, %s},", e.name, e.revision)
		}
	}
	s.line("};\n\nstatic const EntryPoint entry_points[] = {")
	levels := map[string]string{
		"VkInstance": "INSTANCE", "VkPhysicalDevice": "PHYSICAL_DEVICE",
		"VkDevice": "DEVICE", "VkQueue": "DEVICE", "VkCommandBuffer": "DEVICE",
	}
	for _, e := range a.entryPoints {
		function := e.command.name
		if !handwritten[function] {
			function = "send_" + function
		}
		level := cmp.Or(levels[e.command.params[0].typ.name], "GLOBAL")
		minor := cmp.Or(strings.TrimPrefix(e.version, "1."), "NO_VERSION")
		extensions := strings.Join(e.extensions, " ")
		s.line("  {%q, (PFN_vkVoidFunction)%s, %s_LEVEL, %s, %q},", e.name, function, level, minor, extensions)
	}
	s.line("};")
}
