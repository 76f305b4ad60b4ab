package vk

import (
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
)

// The stream holds a struct's fields in order, little-endian and without padding:
//
//	number, handle, enum, flags, array of them    its bytes
//	bool                                          a word
//	string, slice, pointer                        a word that counts the elements, then those
//	Chain                                         for each link its type, its size and its fields; then 0
//
// The Go types thus define the format. A plan is worked out from a type when a program first uses it.

type stepKind uint8

const (
	stepBytes stepKind = iota
	stepBool
	stepString
	stepSlice
	stepPointer
	stepChain
)

type step struct {
	kind    stepKind
	offset  uintptr
	size    uintptr      // of bytes
	typ     reflect.Type // of a slice or a pointer
	element *plan
}

type plan struct {
	steps       []step
	size        uintptr // in memory
	leastBytes  uintptr // in the stream
	hasPointers bool
}

// isPlain reports whether a value has the same bytes in memory as in the stream.
func (p *plan) isPlain() bool {
	return len(p.steps) == 1 && p.steps[0].kind == stepBytes && p.steps[0].size == p.size
}

func (p *plan) add(t reflect.Type, offset uintptr) {
	const wordSize = 4
	next := step{offset: offset, typ: t}
	switch t.Kind() {
	case reflect.Struct:
		for field := range t.Fields() {
			p.add(field.Type, offset+field.Offset)
		}
		return
	case reflect.Array:
		for i := range uintptr(t.Len()) {
			p.add(t.Elem(), offset+i*t.Elem().Size())
		}
		return
	case reflect.Bool:
		next.kind = stepBool
	case reflect.String:
		next.kind = stepString
	case reflect.Pointer:
		next.kind, next.element = stepPointer, planOf(t.Elem())
	case reflect.Slice:
		next.kind = stepChain
		if t != reflect.TypeFor[Chain]() {
			next.kind, next.element = stepSlice, planOf(t.Elem())
		}
	default:
		p.addBytes(offset, t.Size())
		return
	}
	p.steps = append(p.steps, next)
	p.leastBytes += wordSize
	p.hasPointers = p.hasPointers || next.kind != stepBool
}

func (p *plan) addBytes(offset, size uintptr) {
	p.leastBytes += size
	if len(p.steps) > 0 {
		last := &p.steps[len(p.steps)-1]
		if last.kind == stepBytes && last.offset+last.size == offset {
			last.size += size
			return
		}
	}
	p.steps = append(p.steps, step{kind: stepBytes, offset: offset, size: size})
}

var plans sync.Map // of *plan, by reflect.Type

func planOf(t reflect.Type) *plan {
	if known, ok := plans.Load(t); ok {
		return known.(*plan)
	}
	p := &plan{size: t.Size()}
	p.add(t, 0)
	plans.Store(t, p)
	return p
}

// commandPlans splits a command's fields between the request and the reply.
type commandPlans struct{ request, reply plan }

var plansByOp [OpCount]atomic.Pointer[commandPlans]

func plansOf(c Command) *commandPlans {
	known := &plansByOp[c.Op()]
	if p := known.Load(); p != nil {
		return p
	}
	p := new(commandPlans)
	for field := range reflect.TypeOf(c).Elem().Fields() {
		tag := field.Tag.Get("vk")
		if tag != "out" {
			p.request.add(field.Type, field.Offset)
		}
		if strings.HasSuffix(tag, "out") {
			p.reply.add(field.Type, field.Offset)
		}
	}
	known.Store(p)
	return p
}
