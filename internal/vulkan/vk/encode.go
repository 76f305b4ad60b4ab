package vk

import (
	"encoding/binary"
	"reflect"
	"unsafe"
)

// AppendRequest appends the arguments of a command, as the shim sends them.
func AppendRequest(data []byte, c Command) []byte {
	return appendFields(data, plansOf(c).request.steps, reflect.ValueOf(c).UnsafePointer())
}

// AppendReply appends the outputs of a command.
func AppendReply(data []byte, c Command) []byte {
	return appendFields(data, plansOf(c).reply.steps, reflect.ValueOf(c).UnsafePointer())
}

// Target returns the handle that is a command's first argument.
func Target(c Command) uint64 {
	return *(*uint64)(reflect.ValueOf(c).UnsafePointer())
}

func appendWord(data []byte, word uint32) []byte { return binary.LittleEndian.AppendUint32(data, word) }

func appendBool(data []byte, value bool) []byte {
	if value {
		return appendWord(data, 1)
	}
	return appendWord(data, 0)
}

func appendFields(data []byte, steps []step, base unsafe.Pointer) []byte {
	for i := range steps {
		s := &steps[i]
		at := unsafe.Add(base, s.offset)
		switch s.kind {
		case stepBytes:
			data = append(data, unsafe.Slice((*byte)(at), s.size)...)
		case stepBool:
			data = appendBool(data, *(*bool)(at))
		case stepString:
			text := *(*string)(at)
			data = append(appendWord(data, uint32(len(text))), text...)
		case stepSlice:
			data = appendSlice(data, s.element, (*sliceHeader)(at))
		case stepPointer:
			target := *(*unsafe.Pointer)(at)
			data = appendBool(data, target != nil)
			if target != nil {
				data = appendFields(data, s.element.steps, target)
			}
		case stepChain:
			data = appendChain(data, *(*Chain)(at))
		}
	}
	return data
}

func appendSlice(data []byte, element *plan, slice *sliceHeader) []byte {
	data = appendWord(data, uint32(slice.length))
	if element.isPlain() {
		return append(data, unsafe.Slice((*byte)(slice.data), uintptr(slice.length)*element.size)...)
	}
	for i := range uintptr(slice.length) {
		data = appendFields(data, element.steps, unsafe.Add(slice.data, i*element.size))
	}
	return data
}

func appendChain(data []byte, chain Chain) []byte {
	for _, link := range chain {
		data = appendWord(appendWord(data, link.structureType()), 0)
		start, value := len(data), reflect.ValueOf(link)
		data = appendFields(data, planOf(value.Type().Elem()).steps, value.UnsafePointer())
		binary.LittleEndian.PutUint32(data[start-4:], uint32(len(data)-start))
	}
	return appendWord(data, 0)
}
