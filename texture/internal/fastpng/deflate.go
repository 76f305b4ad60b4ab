package fastpng

import (
	"bytes"
	"errors"

	"github.com/klauspost/compress/flate"
)

// A deflater compresses bands, and keeps its memory between them.
type deflater struct {
	matching, huffmanOnly *flate.Writer
	out                   bytes.Buffer
}

// deflate returns blocks that end on a byte and are not the last, so that bands can be joined.
// They are valid until the next call.
func (d *deflater) deflate(filtered []byte) (_ []byte, err error) {
	// In grainy pictures the search for matches finds nothing worth its time.
	writer, level := &d.huffmanOnly, flate.HuffmanOnly
	if hasFlatStretches(filtered) {
		writer, level = &d.matching, flate.BestSpeed
	}
	d.out.Reset()
	if *writer != nil {
		(*writer).Reset(&d.out)
	} else if *writer, err = flate.NewWriter(&d.out, level); err != nil {
		return nil, err
	}
	_, err = (*writer).Write(filtered)
	err = errors.Join(err, (*writer).Flush())
	return d.out.Bytes(), err
}

// hasFlatStretches estimates from a sample whether over a fifth of the data repeats the eight bytes before it.
func hasFlatStretches(data []byte) bool {
	const step = 251
	repeats := 0
	for at := 0; at+16 <= len(data); at += step {
		if little.Uint64(data[at:]) == little.Uint64(data[at+8:]) {
			repeats++
		}
	}
	return 5*repeats > len(data)/step
}
