package main

import (
	"encoding/binary"
	"math"
	"slices"
)

// tolerance is the distance from a driver's result that always passes.
var tolerance = map[kind]float64{picture: 0.3, floats: 1e-4, words: 0}

// agrees reports whether a result is near a driver's, or not much farther from one than the drivers are from each
// other.
func agrees(k kind, ours []byte, drivers [][]byte) bool {
	allowed := tolerance[k]
	for _, other := range drivers[1:] {
		allowed = max(allowed, 1.5*distance(k, drivers[0], other))
	}
	return slices.ContainsFunc(drivers, func(theirs []byte) bool {
		d := distance(k, ours, theirs)
		return d <= allowed && !math.IsInf(d, 1)
	})
}

// distance is the mean difference of two result files: of their floats, or else of their bytes.
func distance(k kind, a, b []byte) (mean float64) {
	if k == picture {
		a, b = texels(a), texels(b)
	}
	if len(a) != len(b) || len(a) == 0 {
		return math.Inf(1)
	}
	if k == floats {
		at := func(data []byte, i int) float64 {
			return float64(math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:])))
		}
		for i := range len(a) / 4 {
			mean += math.Abs(at(a, i) - at(b, i))
		}
		return mean / float64(len(a)/4)
	}
	for i := range a {
		mean += math.Abs(float64(a[i]) - float64(b[i]))
	}
	return mean / float64(len(a))
}

// texels returns the bytes of a KTX 2 file's only level, which come last.
func texels(file []byte) []byte {
	const levelIndex = 80
	if len(file) < levelIndex+8 {
		return nil
	}
	return file[min(binary.LittleEndian.Uint64(file[levelIndex:]), uint64(len(file))):]
}
