package main

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/spvrun/spvrun/internal/base/ceil"
)

type kind int

const (
	number kind = iota
	boolean
	enum
	flags
	handle
	dispatchable // a handle that the program holds as a pointer
	union
	structure
	foreign // a callback, or a type of the window system
)

// A dataType is a type of the API. An alias, and a set of flags with its bits, are one dataType.
type dataType struct {
	name        string
	goName      string
	kind        kind
	size, align int // in C, with 64-bit pointers

	values []enumerant

	fields     []*field
	tag        string // the name of its VkStructureType
	extendedBy []*dataType

	isSent, isReceived               bool
	isSentInChain, isReceivedInChain bool
}

type enumerant struct {
	name  string
	value int64
}

var builtinTypes = map[string]dataType{
	"void":            {goName: "byte", size: 1},
	"char":            {goName: "byte", size: 1},
	"uint8_t":         {goName: "byte", size: 1},
	"uint16_t":        {goName: "uint16", size: 2},
	"int32_t":         {goName: "int32", size: 4},
	"uint32_t":        {goName: "uint32", size: 4},
	"int64_t":         {goName: "int64", size: 8},
	"uint64_t":        {goName: "uint64", size: 8},
	"size_t":          {goName: "uint64", size: 8},
	"float":           {goName: "float32", size: 4},
	"VkBool32":        {goName: "bool", size: 4, kind: boolean},
	"VkSampleMask":    {goName: "uint32", size: 4},
	"VkDeviceSize":    {goName: "uint64", size: 8},
	"VkDeviceAddress": {goName: "uint64", size: 8},
	"xcb_window_t":    {size: 4, kind: foreign},
	"xcb_visualid_t":  {size: 4, kind: foreign},
}

// dataType returns the named type, and adds it to the API on its first use.
func (a *api) dataType(name string) *dataType {
	x := a.xmlTypes[name]
	switch {
	case x.Alias != "":
		return a.dataType(x.Alias)
	case strings.Contains(name, "FlagBits"):
		return a.dataType(strings.Replace(name, "FlagBits", "Flags", 1))
	case a.typeByName[name] != nil:
		return a.typeByName[name]
	}
	t, isBuiltin := builtinTypes[name]
	t.name = name
	a.typeByName[name] = &t
	if !isBuiltin {
		t.goName = strings.TrimPrefix(name, "Vk")
		a.define(&t, x)
	}
	t.align = cmp.Or(t.align, t.size)
	if !isBuiltin && t.kind != foreign {
		a.types = append(a.types, &t)
	}
	return &t
}

func (a *api) define(t *dataType, x xmlType) {
	switch {
	case slices.Contains(unusedTypes, t.name):
		t.kind, t.size = foreign, pointerSize
	case x.Category == "enum":
		t.kind, t.size = enum, 4
	case x.Category == "bitmask" && x.Base == "VkFlags64":
		t.kind, t.size = flags, 8
	case x.Category == "bitmask":
		t.kind, t.size = flags, 4
	case x.Base == "VK_DEFINE_HANDLE":
		t.kind, t.size = dispatchable, pointerSize
	case x.Category == "handle":
		t.kind, t.size = handle, 8
	case x.Category == "struct" || x.Category == "union":
		t.kind = structure
		if x.Category == "union" {
			t.kind = union
		}
		t.fields = a.fields(t.name, x.Members)
		t.tag = x.Members[0].Values
		t.layOut()
	default:
		t.kind, t.size = foreign, pointerSize
	}
	for _, e := range a.xmlEnums[strings.Replace(t.name, "Flags", "FlagBits", 1)].Values {
		t.addValue(e)
	}
}

const pointerSize = 8

func (t *dataType) layOut() {
	for _, f := range t.fields {
		align := f.typ.align
		if f.pointers > 0 {
			align = pointerSize
		}
		if t.kind == structure {
			f.offset = ceil.Multiple(t.size, align)
		}
		t.size = max(t.size, f.offset+f.size())
		t.align = max(t.align, align)
	}
	t.size = ceil.Multiple(t.size, t.align)
}

func (t *dataType) addValue(e xmlEnum) {
	isKnown := slices.ContainsFunc(t.values, func(v enumerant) bool { return v.name == e.Name })
	if isKnown || e.Alias != "" || !e.API.hasVulkan() {
		return
	}
	var value int64
	switch {
	case e.BitPos != nil:
		value = 1 << *e.BitPos
	case e.Offset != nil:
		const firstExtensionValue, valuesPerExtension = 1_000_000_000, 1000
		value = int64(firstExtensionValue + (e.Extension-1)*valuesPerExtension + *e.Offset)
	default:
		value, _ = strconv.ParseInt(e.Value, 0, 64)
	}
	if e.Direction == "-" {
		value = -value
	}
	t.values = append(t.values, enumerant{e.Name, value})
}

// travels notes that a type, and all that it holds, goes to the server or comes back from it.
func (t *dataType) travels(back bool) {
	mark := &t.isSent
	if back {
		mark = &t.isReceived
	}
	if *mark {
		return
	}
	*mark = true
	for _, f := range t.fields {
		if f.shape != omitted && (back || !f.isWritable()) {
			f.typ.travels(back)
		}
	}
	for _, next := range t.extendedBy {
		next.isSentInChain = next.isSentInChain || !back
		next.isReceivedInChain = next.isReceivedInChain || back
		next.travels(back)
	}
}

// wireFields returns the members that the stream holds, less the chain.
func (t *dataType) wireFields() []*field {
	return slices.DeleteFunc(slices.Clone(t.fields), func(f *field) bool {
		return f.shape == omitted || f.isWritable() && !t.isReceived
	})
}

// isPlain reports whether a type has the same bytes in C as in the stream.
func (t *dataType) isPlain() bool {
	if t.kind != structure {
		return t.kind != dispatchable
	}
	size := 0
	for _, f := range t.fields {
		if !f.isPlain() {
			return false
		}
		size += f.size()
	}
	return size == t.size
}
