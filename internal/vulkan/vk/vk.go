// Package vk holds Vulkan's types as the driver's server sees them, and their form in the shim's stream.
//
// Names lose Vk, VK_, _BIT and the p of a pointer. A counted pointer is a slice, an optional one a pointer, and
// a required one a value. A pointer that Vulkan says to ignore arrives nil; an ignored handle may be anything.
//
// Each command is a struct of its arguments, which its aliases share. Fields tagged "new" hold the handles that the
// shim has chosen for what the command creates. Fields tagged "out" are for the handler to fill. It gives a whole
// list, and every struct that it knows for a chain; the shim copies out what the program has made room for.
// A field tagged "in,out" arrives with the program's bytes, for the handler to change some of them.
package vk

//go:generate go run ../gen -o ..

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
)

// An Op is a command's number in the stream.
type Op uint16

// String returns the command's name in C.
func (op Op) String() string {
	command := op.New()
	if command == nil {
		return fmt.Sprintf("command %d", uint16(op))
	}
	return "vk" + reflect.TypeOf(command).Elem().Name()
}

// A Command is a pointer to the arguments of a call.
type Command interface {
	Op() Op
	// Call passes the command to the receiver's method of the same name, such as
	//
	//	func (d *device) CreateBuffer(c *vk.CreateBuffer) error
	//
	// and returns ErrUnhandled if there is none.
	Call(Receiver) error
}

// A Receiver is the object behind a command's first argument.
type Receiver any

// ErrUnhandled means that a receiver has no method for a command.
var ErrUnhandled = errors.New("the driver does not offer this command")

// Error makes a Result the error of a handler, which the program then gets.
func (r Result) Error() string { return r.String() }

// A HostAddress points into the program's memory, which the server cannot reach by itself.
type HostAddress uint64

// A Link is a pointer to a struct that extends another.
type Link interface{ structureType() uint32 }

// A Chain holds the structs behind a pNext, less those of extensions that the protocol does not carry.
type Chain []Link

// Find returns the struct of type T in a chain, or nil.
func Find[T any, P interface {
	*T
	Link
}](chain Chain) *T {
	for _, link := range chain {
		if found, ok := link.(P); ok {
			return found
		}
	}
	return nil
}

// MakeVersion packs a version of the API.
func MakeVersion(major, minor, patch uint32) uint32 { return major<<22 | minor<<12 | patch }

// enumName looks a value up in lines of numbers and names.
func enumName(value int32, typeName, names string) string {
	_, rest, ok := strings.Cut(names, fmt.Sprintf("\n%d ", value))
	if !ok {
		return fmt.Sprintf("%s(%d)", typeName, value)
	}
	name, _, _ := strings.Cut(rest, "\n")
	return name
}
