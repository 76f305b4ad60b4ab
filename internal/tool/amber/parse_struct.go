package amber

import (
	"slices"

	"github.com/spvrun/spvrun/internal/base/ceil"
)

// dataType lays out a format, a struct or a numeric type. After an error it returns a harmless one.
func (p *parser) dataType(name string, rules typeRules) dataType {
	s := p.structs.items[name]
	if s != nil && p.err == nil {
		return *s.layout(rules.std140)
	}
	if t, known := formatType(name); known {
		return t
	}
	t, known := numericType(name, rules)
	if !known {
		p.expected("a data type or format", name)
		t, _ = vectorType("uint8", 1)
	}
	return t
}

func (p *parser) structure() {
	var s structDecl
	declared := new(structDecl)
	name := p.structs.declare(p.scanner, declared)
	stride := 0
	if p.accept("STRIDE") {
		stride = p.integer(1, maxFileSize)
	}
	for typeName := range p.block() {
		if typeName == name {
			p.fail("a struct cannot hold itself")
		}
		p.member(&s, typeName)
	}
	for _, std140 := range []bool{false, true} {
		t := s.layout(std140)
		switch {
		case len(t.fields) == 0:
			p.fail("the struct has no members")
		case stride == 0:
			*t = t.asElement(std140, 0)
		default:
			t.size, t.align = max(t.size, stride), 1
		}
		t.name = name
		t.fields = slices.Clip(t.fields)
	}
	*declared = s
}

func (p *parser) member(s *structDecl, typeName string) {
	p.word("the member's name")
	var rules typeRules
	offset := -1
	for p.more() {
		word := p.take()
		switch word {
		case "OFFSET":
			offset = p.integer(0, maxFileSize)
		case "ARRAY_STRIDE":
			rules.arrayStride = p.integer(1, maxFileSize)
		case "MATRIX_STRIDE":
			rules.matrixStride = p.integer(1, maxFileSize)
		default:
			p.expected("OFFSET, ARRAY_STRIDE or MATRIX_STRIDE", word)
		}
	}
	for _, std140 := range []bool{false, true} {
		rules.std140 = std140
		t := s.layout(std140)
		part := p.dataType(typeName, rules)
		at := offset
		if at < 0 {
			at = ceil.Multiple(t.size, part.align)
		}
		p.fields += len(part.fields)
		if p.fields > 2*maxFields || at+part.size > maxFileSize {
			p.fail("the structs are past the limit of %d numbers in all, or %d MiB each", maxFields, maxFileSize>>20)
			return
		}
		t.add(part, at)
	}
}
