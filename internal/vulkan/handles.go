package vulkan

import (
	"fmt"
	"reflect"
	"sync/atomic"

	"github.com/spvrun/spvrun/internal/vulkan/wire"
)

const handlesPerPage = 1 << 10

// A handleTable holds the objects behind handles. Any goroutine may use it.
type handleTable struct {
	pages [wire.MaxHandles / handlesPerPage]atomic.Pointer[handlePage]
}

type handlePage [handlesPerPage]atomic.Pointer[handleEntry]

type handleEntry struct {
	handle uint64
	object anyObject
}

// An anyObject is a pointer to what a handle stands for.
type anyObject = any

// A handleOwner is the server, or anything that embeds it.
type handleOwner interface{ handles() *handleTable }

func (t *handleTable) handles() *handleTable { return t }

func (t *handleTable) place(handle uint64) *atomic.Pointer[handleEntry] {
	index := wire.Index(handle)
	page := &t.pages[index/handlesPerPage]
	if page.Load() == nil {
		page.CompareAndSwap(nil, new(handlePage))
	}
	return &page.Load()[index%handlesPerPage]
}

// A violation is a panic that says how the program has broken Vulkan's rules. It loses the device.
type violation struct{ error }

// violate ends the handling of a call that breaks Vulkan's rules.
func violate(format string, args ...any) {
	panic(violation{fmt.Errorf(format, args...)})
}

// put makes a handle, which the shim has chosen, stand for an object.
func put[H ~uint64](owner handleOwner, handle H, object anyObject) {
	if handle == 0 {
		violate("the new Vk%s is null", reflect.TypeFor[H]().Name())
	}
	owner.handles().place(uint64(handle)).Store(&handleEntry{uint64(handle), object})
}

// lookUp returns the object behind a handle that Vulkan allows to be garbage.
func lookUp[T any, H ~uint64](owner handleOwner, handle H) (object T, ok bool) {
	entry := owner.handles().place(uint64(handle)).Load()
	if entry != nil && entry.handle == uint64(handle) {
		object, ok = entry.object.(T)
	}
	return object, ok
}

// get returns the object behind a handle, which must be alive.
func get[T any, H ~uint64](owner handleOwner, handle H) T {
	object, ok := lookUp[T](owner, handle)
	switch {
	case handle == 0:
		violate("a Vk%s is null", reflect.TypeFor[H]().Name())
	case !ok:
		violate("%#x is not a Vk%s, or has been destroyed", uint64(handle), reflect.TypeFor[H]().Name())
	}
	return object
}

// find is like get, but returns nil for the null handle.
func find[T any, H ~uint64](owner handleOwner, handle H) (object T) {
	if handle != 0 {
		object = get[T](owner, handle)
	}
	return object
}

// remove is like find, and ends the handle's life.
func remove[T any, H ~uint64](owner handleOwner, handle H) T {
	object := find[T](owner, handle)
	if handle != 0 {
		owner.handles().place(uint64(handle)).Store(nil)
	}
	return object
}
