package main

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// The functions that the code written here calls are in the shim's stream.c.

// A scope is a struct, whose fields C reaches through v, or a command, whose fields are its parameters.
type scope struct {
	*source
	prefix string
	fields []*field
}

var identifierPattern = regexp.MustCompile(`^\(?([a-zA-Z]\w*)`)

// length returns the C expression for a field's number of elements.
func (s scope) length(f *field) string {
	match := identifierPattern.FindStringSubmatch(f.length)
	if match == nil {
		return f.length
	}
	isPointer := slices.ContainsFunc(s.fields, func(count *field) bool {
		return count.name == f.length && count.pointers > 0
	})
	if isPointer {
		return "*" + f.length
	}
	return strings.Replace(f.length, match[1], s.prefix+match[1], 1)
}

// transfer writes a put or a get for each field. Plain neighbours in a struct are copied together.
func (s scope) transfer(verb string, fields []*field, other func(*field)) {
	for len(fields) > 0 {
		first, size := fields[0], fields[0].size()
		fields = fields[1:]
		if !first.isPlain() {
			other(first)
			continue
		}
		for s.prefix != "" && len(fields) > 0 && fields[0].isPlain() && fields[0].offset == first.offset+size {
			size += fields[0].size()
			fields = fields[1:]
		}
		address := "&" + s.prefix + first.name
		if len(first.extents) > 0 {
			address = address[1:]
		}
		s.line("  %s;", copyBytes(verb, address, size))
	}
}

var streamNames = map[string]string{"put": "s", "get": "r"}

func copyBytes(verb, address string, size int) string {
	if verb == "put" && (size == 4 || size == 8) {
		return fmt.Sprintf("put%d(s, %s)", size, address)
	}
	return fmt.Sprintf("%s(%s, %s, %d)", verb, streamNames[verb], address, size)
}

// copyValue returns the call that puts or gets one value.
func copyValue(verb string, t *dataType, address string) string {
	switch {
	case t.isPlain():
		return copyBytes(verb, address, t.size)
	case t.kind == dispatchable:
		return fmt.Sprintf("put_dispatchable(s, *(%s))", address)
	}
	return fmt.Sprintf("%s_%s(%s, %s)", verb, t.name, streamNames[verb], address)
}

func (s scope) putField(f *field) {
	value := s.prefix + f.name
	live := cmp.Or(liveWhen[f.path], always)
	if live != always {
		value = fmt.Sprintf("(%s ? %s : NULL)", live, value)
	}
	// A pointer that has to be there is named in the complaint when it is not.
	name := fmt.Sprintf("%q", f.name)
	if f.mayBeNull || live != always || f.mayBeGarbage && f.shape == counted {
		name = "NULL"
	}
	switch {
	case f.shape == inline:
		s.line("  %s;", copyValue("put", f.typ, "&"+value))
	case f.shape == text:
		s.line("  put_text(s, %s);", value)
	case f.shape == required:
		s.line("  if (is_given(s, %s, %q)) %s;", value, f.name, copyValue("put", f.typ, value))
	case f.shape == optional:
		s.line("  if (put_count(s, %s, 1, NULL)) %s;", value, copyValue("put", f.typ, s.prefix+f.name))
	case f.shape == counted && f.typ.isPlain() && f.stride == "":
		s.line("  put_array(s, %s, %s, %d, %s);", value, s.length(f), f.typ.size, name)
	default:
		element := copyValue("put", f.typ, fmt.Sprintf("&%s%s[i]", s.prefix, f.name))
		if f.shape == texts {
			element = fmt.Sprintf("put_text(s, %s[i])", value)
		} else if f.stride != "" {
			element = copyValue("put", f.typ, fmt.Sprintf("(const char *)%s + i * %s", value, f.stride))
		}
		s.line("  for (size_t i = 0, n = put_count(s, %s, %s, %s); i < n; i++) %s;", value, s.length(f), name, element)
	}
}

func (s scope) getField(f *field) {
	value := s.prefix + f.name
	switch {
	case f.shape == inline:
		s.line("  %s;", copyValue("get", f.typ, "&"+value))
	case f.shape == required:
		s.line("  %s;", copyValue("get", f.typ, value))
	case f.shape == textArray:
		s.line("  get_text(r, %[1]s, sizeof %[1]s);", value)
	case f.shape == boundedArray:
		s.line("  %s = %d;", s.length(f), f.elements())
		fallthrough
	case f.mayBeNull && f.typ.name != "void":
		element := copyValue("get", f.typ, "element")
		s.line("  GET_LIST(r, %s, %s, &%s, %s);", f.typ.name, value, s.length(f), element)
	case f.mayBeNull:
		s.line("  get_blob(r, %s, &%s);", value, s.length(f))
	default:
		s.line("  get_array(r, %s, %s, %d);", value, s.length(f), f.typ.size)
	}
}

func cStructs(s *source, a *api) {
	for _, t := range a.types {
		if t.kind != structure || t.isPlain() {
			continue
		}
		in := scope{s, "v->", t.fields}
		if t.isSent {
			s.line("static void put_%[1]s(Stream *s, const %[1]s *v) {", t.name)
			if statement := beforeSending[t.name]; statement != "" {
				s.line("  %s", statement)
			}
			if len(t.extendedBy) > 0 {
				s.line("  put_chain(s, v->pNext);")
			}
			in.transfer("put", t.wireFields(), in.putField)
			s.line("}\n")
		}
		if t.isReceived {
			s.line("static void get_%[1]s(Reply *r, %[1]s *v) {", t.name)
			if len(t.extendedBy) > 0 {
				s.line("  get_chain(r, v->pNext);")
			}
			in.transfer("get", t.wireFields(), in.getField)
			s.line("}\n")
		}
	}
	cLinks(s, a)
}

func cLinks(s *source, a *api) {
	s.line("static bool put_link(Stream *s, const void *link) {\n  switch (((const Link *)link)->sType) {")
	for _, t := range a.types {
		switch {
		case t.isSentInChain && len(t.extendedBy) > 0: // the rest of the chain is not its own
			s.line("  case %s: {\n    %[2]s alone = *(const %[2]s *)link;", t.tag, t.name)
			s.line("    alone.pNext = NULL;\n    put_%s(s, &alone);\n    return true;\n  }", t.name)
		case t.isSentInChain:
			s.line("  case %s: put_%s(s, link); return true;", t.tag, t.name)
		}
	}
	s.line("  }\n  return false;\n}\n")
	s.line("static void get_link(Reply *r, void *link) {\n  switch (((Link *)link)->sType) {")
	for _, t := range a.types {
		if t.isReceivedInChain {
			s.line("  case %s: get_%s(r, link); return;", t.tag, t.name)
		}
	}
	s.line("  }\n}")
}
