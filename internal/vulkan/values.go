package vulkan

import (
	"image"
	"math"
	"reflect"

	"github.com/spvrun/spvrun/internal/gpu/pass"
	"github.com/spvrun/spvrun/internal/vulkan/vk"
	"github.com/spvrun/spvrun/sampler"
)

// within returns a value of an enumeration, after checking that it is one from 0 to last.
func within[E ~int32 | ~uint32](value, last E) E {
	if value < 0 || value > last {
		violate("%d is not a Vk%s that the device supports", int64(value), reflect.TypeFor[E]().Name())
	}
	return value
}

// slots returns count elements of an array whose length is the named limit, after checking that it has them.
func slots[T any](array []T, first uint32, count int, limit string) []T {
	end := uint64(first) + uint64(count)
	if end > uint64(len(array)) {
		violate("it needs %s to be %d, and that is %d", limit, end, len(array))
	}
	return array[first:][:count]
}

// converted returns what convert makes of each element. It turns the structs of old commands into newer ones.
func converted[From, To any](list []From, convert func(From) To) []To {
	result := make([]To, len(list))
	for i, element := range list {
		result[i] = convert(element)
	}
	return result
}

var comparisons = [...]sampler.Compare{
	vk.CompareOpNever:          sampler.Never,
	vk.CompareOpLess:           sampler.Less,
	vk.CompareOpEqual:          sampler.Equal,
	vk.CompareOpLessOrEqual:    sampler.LessEqual,
	vk.CompareOpGreater:        sampler.Greater,
	vk.CompareOpNotEqual:       sampler.NotEqual,
	vk.CompareOpGreaterOrEqual: sampler.GreaterEqual,
	vk.CompareOpAlways:         sampler.Always,
}

func comparisonOf(op vk.CompareOp) sampler.Compare {
	return comparisons[within(op, vk.CompareOpAlways)]
}

func rectangleOf(r vk.Rect2D) image.Rectangle {
	end := func(start int32, size uint32) int { return int(min(int64(start)+int64(size), math.MaxInt32)) }
	return image.Rectangle{
		Min: image.Pt(int(r.Offset.X), int(r.Offset.Y)),
		Max: image.Pt(end(r.Offset.X, r.Extent.Width), end(r.Offset.Y, r.Extent.Height)),
	}
}

// clearValueOf reads the union both ways. The attachment's format chooses.
func clearValueOf(value vk.ClearValue) pass.ClearValue {
	return pass.ClearValue{Color: value, Depth: math.Float32frombits(value[0]), Stencil: uint8(value[1])}
}
