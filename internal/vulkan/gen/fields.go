package main

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A shape is the way in which a field holds its values.
type shape int

const (
	omitted      shape = iota // not in the stream
	inline                    // a value, or an array of fixed size
	required                  // a pointer to one value, which Go holds directly
	optional                  // a pointer that may be null
	counted                   // a pointer to as many values as another field says
	boundedArray              // an array, of which another field says how much is used
	text                      // a pointer to a string
	texts                     // a counted pointer to strings
	textArray                 // a string in an array
	address                   // a pointer that is sent as a number
)

// A role is the direction in which a command's parameter travels.
type role int

const (
	input     role = iota
	newHandle      // chosen by the shim, and sent
	output
)

// A field is a member of a struct or a parameter of a command.
type field struct {
	path     string // such as "VkSubmitInfo.pCommandBuffers"
	name     string
	typ      *dataType
	isConst  bool
	pointers int
	extents  []int // of an array
	offset   int

	shape        shape
	role         role
	length       string // a C expression
	stride       string
	mayBeNull    bool
	mayBeGarbage bool
}

var (
	markupPattern = regexp.MustCompile(`<comment>.*</comment>|<[^>]*>`)
	extentPattern = regexp.MustCompile(`\[(\w+)\]`)
)

func (a *api) fields(owner string, declarations []xmlDeclaration) []*field {
	var fields []*field
	for _, d := range declarations {
		if d.API.hasVulkan() {
			fields = append(fields, a.field(owner, d))
		}
	}
	// A slice's length makes its count needless, unless the count matters when the slice is absent.
	for _, f := range fields {
		isAlwaysThere := !f.mayBeNull && cmp.Or(liveWhen[f.path], always) == always
		for _, count := range fields {
			countsIt := count.name == f.length && isAlwaysThere
			// The room that the program has made matters only where it cannot ask how much is needed.
			if f.isWritable() {
				countsIt = count.name == f.length && f.mayBeNull
			}
			if f.shape != omitted && (countsIt || count.name == f.stride) {
				count.shape = omitted
			}
		}
	}
	return fields
}

func (a *api) field(owner string, d xmlDeclaration) *field {
	declaration := markupPattern.ReplaceAllString(d.Markup, "")
	length, _, _ := strings.Cut(cmp.Or(d.AltLen, d.Len), ",")
	f := &field{
		path:      owner + "." + d.Name,
		name:      d.Name,
		typ:       a.dataType(d.Type),
		isConst:   strings.HasPrefix(strings.TrimSpace(declaration), "const"),
		pointers:  strings.Count(declaration, "*"),
		length:    length,
		stride:    d.Stride,
		mayBeNull: strings.HasPrefix(d.Optional, "true"),
	}
	f.length = cmp.Or(lengths[f.path], f.length)
	f.mayBeGarbage = d.NoAutoValidity && f.pointers > 0
	for _, match := range extentPattern.FindAllStringSubmatch(declaration, -1) {
		extent := match[1]
		if strings.HasPrefix(extent, "VK_") {
			extent = a.constant(extent)
		}
		n, _ := strconv.Atoi(extent) // the pattern and the registry allow only numbers
		f.extents = append(f.extents, n)
	}
	f.shape = f.findShape()
	return f
}

func (f *field) findShape() shape {
	isText := f.typ.name == "char"
	switch {
	case f.name == "sType" || f.name == "pNext" || f.typ.kind == foreign || slices.Contains(keptByShim, f.path):
		return omitted
	case f.pointers == 0 && isText:
		return textArray
	case f.pointers == 0 && f.length != "":
		return boundedArray
	case f.pointers == 0:
		return inline
	case f.pointers == 2 && isText:
		return texts
	case isText:
		return text
	case f.length != "":
		return counted
	case f.typ.name == "void":
		return address
	case f.mayBeNull:
		return optional
	}
	return required
}

// isWritable reports whether a field points to room for results.
func (f *field) isWritable() bool {
	return f.pointers > 0 && !f.isConst && f.shape != address
}

// isUpdated reports whether a parameter is a buffer that a command writes only parts of. It travels both ways.
func (f *field) isUpdated() bool {
	return f.role == output && f.shape == counted && f.typ.name == "void" && !f.mayBeNull
}

func (f *field) isPlain() bool {
	return f.shape == address || f.shape == inline && f.typ.isPlain()
}

func (f *field) elements() int {
	n := 1
	for _, extent := range f.extents {
		n *= extent
	}
	return n
}

func (f *field) size() int {
	if f.pointers > 0 {
		return pointerSize
	}
	return f.typ.size * f.elements()
}

// A command is a Vulkan function. Its aliases are entry points that share it.
type command struct {
	name     string
	returns  *dataType
	params   []*field
	isLocal  bool // the server never sees it
	answered bool // the program waits for the server
}

func (a *api) command(name string) *command {
	x := a.xmlCommands[name]
	if x.Alias != "" {
		return a.command(x.Alias)
	}
	if c := a.commandByName[name]; c != nil {
		return c
	}
	c := &command{
		name:    name,
		returns: a.dataType(x.Proto.Type),
		params:  a.fields(name, x.Params),
		isLocal: slices.Contains(localCommands, name),
	}
	c.answered = c.returnsValue() || slices.Contains(answeredCommands, name)
	for _, f := range c.params {
		switch {
		case f.shape == omitted || !f.isWritable():
		case f.typ.kind == handle || f.typ.kind == dispatchable:
			f.role = newHandle
		default:
			f.role = output
			c.answered = true
		}
	}
	a.commandByName[name] = c
	a.commands = append(a.commands, c)
	return c
}

func (c *command) returnsValue() bool {
	return c.returns.name != "void" && c.returns.name != "VkResult"
}

// returnsHandles reports whether the server says which of a command's new handles it could not create.
func (c *command) returnsHandles(f *field) bool {
	return c.answered && f.role == newHandle && f.shape == counted
}
