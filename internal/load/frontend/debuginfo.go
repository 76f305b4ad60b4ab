package frontend

import (
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/spirv"
)

// restoreDebugInfo puts the user's own names, paths and texts in place of those that the compiler was given.
func (j *job) restoreDebugInfo(p *patch) {
	restored := false // the text of the latest OpSource
	for i := range p.Instructions {
		in := &p.Instructions[i]
		switch in.Op {
		case grammar.OpName:
			p.restoreName(in, in.Args[:1], p.NameOf(in.ID(0)))
		case grammar.OpMemberName:
			if t := p.Type(in.ID(0)); t != nil && int(in.Args[1]) < len(t.Members) {
				p.restoreName(in, in.Args[:2], t.Members[in.Args[1]].Name)
			}
		case grammar.OpString:
			f := j.source.copyNamed(p.Text(in.Result))
			if f != nil && f != j.source.files[0] {
				name := grammar.EncodeString(j.source.relativePath(f))
				p.replace(in, encode(in.Op, append([]uint32{uint32(in.Result)}, name...)...))
			}
		case grammar.OpSource:
			restored = len(in.Args) > 3 && p.restoreText(in, j.source.copyNamed(p.Text(in.ID(2))))
		case grammar.OpSourceContinued:
			if restored {
				p.replace(in)
			}
		}
	}
}

// restoreName takes the operands that say what is named, and its name.
func (p *patch) restoreName(in *spirv.Instruction, target []uint32, name string) {
	if strings.Contains(name, renamedSuffix) {
		restored := grammar.EncodeString(strings.ReplaceAll(name, renamedSuffix, ""))
		p.replace(in, encode(in.Op, slices.Concat(target, restored)...))
	}
}

func (p *patch) restoreText(source *spirv.Instruction, f *file) bool {
	if f == nil {
		return false
	}
	const longest = 4*math.MaxUint16 - 32 // bytes in one instruction
	var code [][]uint32
	op, head := grammar.OpSource, source.Args[:3]
	for part := range slices.Chunk([]byte(strings.ReplaceAll(f.text, "\x00", " ")+"\n"), longest) {
		code = append(code, encode(op, slices.Concat(head, grammar.EncodeString(string(part)))...))
		op, head = grammar.OpSourceContinued, nil
	}
	p.replace(source, code...)
	return true
}

// copyNamed returns the file whose copy a compiler's path leads to, or nil.
func (s *Source) copyNamed(path string) *file {
	for _, f := range s.files {
		if f.name == filepath.Base(path) {
			return f
		}
	}
	return nil
}

func (s *Source) relativePath(f *file) string {
	if path, err := filepath.Rel(filepath.Dir(s.Path), f.path); err == nil && !f.virtual {
		return filepath.ToSlash(path)
	}
	return f.path
}
