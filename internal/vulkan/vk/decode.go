package vk

import (
	"encoding/binary"
	"errors"
	"fmt"
	"reflect"
	"unsafe"
)

var (
	errTruncated = errors.New("its arguments are cut short")
	errTooDeep   = errors.New("its pNext chains nest too deeply")
)

// DecodeRequest reads the arguments of a command. They do not refer to data afterwards.
func DecodeRequest(op Op, data []byte) (Command, error) {
	c := op.New()
	if c == nil {
		return nil, errors.New("there is no such command")
	}
	return c, decode(plansOf(c).request.steps, c, data)
}

// DecodeReply reads the outputs of a command into it.
func DecodeReply(c Command, data []byte) error {
	return decode(plansOf(c).reply.steps, c, data)
}

func decode(steps []step, c Command, data []byte) error {
	d := decoder{data: data}
	d.fields(steps, reflect.ValueOf(c).UnsafePointer())
	if d.err == nil && len(d.data) > 0 {
		return fmt.Errorf("%d bytes follow its arguments", len(d.data))
	}
	return d.err
}

// A decoder keeps its first error, and reads zeros after that.
type decoder struct {
	data  []byte
	depth int
	err   error
}

func (d *decoder) fail(err error) {
	if d.err == nil {
		d.err = err
	}
	d.data = nil
}

func (d *decoder) take(size uintptr) []byte {
	if size > uintptr(len(d.data)) {
		d.fail(errTruncated)
		return nil
	}
	taken := d.data[:size]
	d.data = d.data[size:]
	return taken
}

func (d *decoder) word() uint32 {
	if bytes := d.take(4); bytes != nil {
		return binary.LittleEndian.Uint32(bytes)
	}
	return 0
}

// count reads a number of elements, which the rest of the data must be able to hold.
func (d *decoder) count(leastBytes uintptr) int {
	n := d.word()
	if uint64(n)*uint64(max(leastBytes, 1)) > uint64(len(d.data)) {
		d.fail(errTruncated)
		return 0
	}
	return int(n)
}

func (d *decoder) fields(steps []step, base unsafe.Pointer) {
	for i := range steps {
		s := &steps[i]
		at := unsafe.Add(base, s.offset)
		switch s.kind {
		case stepBytes:
			copy(unsafe.Slice((*byte)(at), s.size), d.take(s.size))
		case stepBool:
			*(*bool)(at) = d.word() != 0
		case stepString:
			*(*string)(at) = string(d.take(uintptr(d.count(1))))
		case stepSlice:
			d.slice(s, at)
		case stepPointer:
			if d.word() != 0 {
				target := reflect.New(s.typ.Elem()).UnsafePointer()
				*(*unsafe.Pointer)(at) = target
				d.fields(s.element.steps, target)
			}
		case stepChain:
			*(*Chain)(at) = d.chain()
		}
	}
}

// A sliceHeader is a slice of any type.
type sliceHeader struct {
	data             unsafe.Pointer
	length, capacity int
}

func (d *decoder) slice(s *step, at unsafe.Pointer) {
	element, header := s.element, (*sliceHeader)(at)
	n := d.count(element.leastBytes)
	size := uintptr(n) * element.size
	*header = sliceHeader{}
	switch {
	case n == 0:
		return
	case element.hasPointers:
		reflect.NewAt(s.typ, at).Elem().Grow(n)
	default: // the collector need not know the type, and this is quicker
		header.data = unsafe.Pointer(unsafe.SliceData(make([]uint64, (size+7)/8)))
	}
	header.length, header.capacity = n, n
	if element.isPlain() {
		copy(unsafe.Slice((*byte)(header.data), size), d.take(size))
		return
	}
	for i := range uintptr(n) {
		d.fields(element.steps, unsafe.Add(header.data, i*element.size))
	}
}

func (d *decoder) chain() Chain {
	const maxDepth = 8
	var chain Chain
	for tag := d.word(); tag != 0; tag = d.word() {
		link := newLink(tag)
		switch {
		case link == nil:
			d.fail(fmt.Errorf("a pNext chain holds the unknown structure type %d", tag))
		case d.depth == maxDepth:
			d.fail(errTooDeep)
		default:
			d.word() // the size, by which the shim skips a link that the program has not asked for
			value := reflect.ValueOf(link)
			d.depth++
			d.fields(planOf(value.Type().Elem()).steps, value.UnsafePointer())
			d.depth--
			chain = append(chain, link)
		}
	}
	return chain
}
