package ir

import (
	"math"
	"unsafe"

	"github.com/x448/float16"
)

// Lanes holds a value for the widest strip.
type Lanes [MaxWidth]uint32

// A Kernel computes a lane-wise operation for the first n lanes, rounded up to a multiple of KernelStep.
type Kernel func(d, a, b, c *Lanes, n int)

// stepAt returns the KernelStep lanes from i, as the array T of the same size.
func stepAt[T any](lanes *Lanes, i int) *T {
	return (*T)(unsafe.Pointer(&lanes[i&(MaxWidth-KernelStep)]))
}

// A folder is room for a kernel's result and operands.
type folder [4]Lanes

// fold computes a lane-wise operation on constants.
func (lanes *folder) fold(op Op, args [3]uint32) uint32 {
	lanes[1][0], lanes[2][0], lanes[3][0] = args[0], args[1], args[2]
	op.Kernel()(&lanes[0], &lanes[1], &lanes[2], &lanes[3], 1)
	result := lanes[0][0]
	if !op.has(makesNaN) || result&^signBit <= infinityBits {
		return result
	}
	return CanonicalNaN
}

const (
	signBit      = 1 << 31
	infinityBits = 0x7f800000
)

func f32(bits uint32) float32 { return math.Float32frombits(bits) }

func truth(x bool) uint32 {
	var one uint32
	if x {
		one = 1
	}
	return -one
}

func halfToFSlowly(bits uint16) float32 { return float16.Frombits(bits).Float32() }

// mayRoundTwice reports whether rounding sum to float32 could differ from rounding the exact sum: if it lies
// halfway between two normal floats, or among the denormal ones.
func mayRoundTwice(sum float64) bool {
	const dropped, smallestNormal = 52 - 23, (1023 - 126) << 52
	bits := math.Float64bits(sum)
	return uint32(bits)<<(32-dropped) == signBit || bits<<1-1 < smallestNormal<<1
}

// roundSum is the float32 nearest to x + y. An inexact sum is first rounded to odd, which leaves no false ties.
func roundSum(x, y float64) float32 {
	sum := x + y
	fromY := sum - x
	lost := (x - (sum - fromY)) + (y - fromY)
	bits := math.Float64bits(sum)
	if math.Abs(lost) > 0 {
		bits = (bits - (bits^math.Float64bits(lost))>>63) | 1
	}
	return float32(math.Float64frombits(bits))
}
