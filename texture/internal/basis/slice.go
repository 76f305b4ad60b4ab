package basis

import (
	"encoding/binary"
	"errors"
)

// models are the codes that all of a file's slices share.
type models struct {
	predictions, endpointDeltas, selectorSymbols, selectorRuns *huffman
	historySize                                                int
}

func (m *models) readModels(data []byte) error {
	r := bitReader{data: data}
	*m = models{r.huffman(), r.huffman(), r.huffman(), r.huffman(), r.bits(13)}
	return r.err
}

// Where a block's endpoint comes from.
const (
	fromLeft = iota
	fromAbove
	fromAboveLeft // in a P-frame: the whole block is as in the frame before
	fromDelta
)

var errBadReference = errors.New("a block refers to a neighbour or a codebook entry that does not exist")

// slice turns one entropy-coded slice into references to the codebooks.
type slice struct {
	bitReader
	*ETC1S
	pFrame bool

	groups       []uint8 // for each 2×2 blocks of this pair of rows, two bits of prediction a block
	lastGroup    uint8
	groupRepeats int64
	row, above   []int // endpoints
	lastEndpoint int

	history         []int // of selectors, with those in use drifting to the front
	historyEnd      int
	selectorRepeats int64
}

func (e *ETC1S) newSlice(data []byte, across int, pFrame bool) *slice {
	return &slice{
		bitReader: bitReader{data: data}, ETC1S: e, pFrame: pFrame,
		groups: make([]uint8, (across+1)/2), row: make([]int, across), above: make([]int, across),
		history: make([]int, e.historySize), historyEnd: e.historySize / 2,
	}
}

// decode writes a reference every stride bytes. In a P-frame, blocks starts as the frame before.
func (s *slice) decode(blocks []byte, stride, down int) error {
	for y := 0; y < down && s.err == nil; y++ {
		for x := range s.row {
			if x%2 == 0 && y%2 == 0 {
				s.groups[x/2] = s.nextGroup()
			}
			reference := blocks[(y*len(s.row)+x)*stride:]
			prediction := s.groups[x/2] >> (y%2*4 + x%2*2) & 3
			if prediction == fromAboveLeft && s.pFrame {
				s.lastEndpoint = int(binary.LittleEndian.Uint16(reference))
			} else {
				s.lastEndpoint = s.nextEndpoint(prediction, x, y)
				selector := s.nextSelector()
				if s.lastEndpoint >= len(s.endpoints) || selector >= len(s.selectors) {
					s.fail(errBadReference)
				}
				binary.LittleEndian.PutUint32(reference, uint32(s.lastEndpoint)|uint32(selector)<<16)
			}
			s.row[x] = s.lastEndpoint
		}
		s.row, s.above = s.above, s.row
	}
	return s.err
}

func (s *slice) nextGroup() uint8 {
	const repeat, leastRepeats = 256, 3
	if s.groupRepeats > 0 {
		s.groupRepeats--
		return s.lastGroup
	}
	symbol := s.symbol(s.predictions)
	if symbol == repeat {
		s.groupRepeats = s.count(4) + leastRepeats - 1
	} else {
		s.lastGroup = uint8(symbol)
	}
	return s.lastGroup
}

func (s *slice) nextEndpoint(prediction uint8, x, y int) int {
	switch {
	case prediction == fromDelta:
		endpoint := s.lastEndpoint + s.symbol(s.endpointDeltas)
		if endpoint >= len(s.endpoints) {
			endpoint -= len(s.endpoints)
		}
		return endpoint
	case prediction == fromLeft && x > 0:
		return s.lastEndpoint
	case prediction == fromAbove && y > 0:
		return s.above[x]
	case prediction == fromAboveLeft && x > 0 && y > 0:
		return s.above[x-1]
	}
	s.fail(errBadReference)
	return 0
}

// nextSelector reads a symbol that is an entry of the codebook, one of the history, or starts a run of the history's
// first.
func (s *slice) nextSelector() int {
	const longRun, leastRepeats = 63, 3
	if s.selectorRepeats > 0 {
		s.selectorRepeats--
		return s.recall(0)
	}
	symbol := s.symbol(s.selectorSymbols)
	if symbol < len(s.selectors) {
		s.remember(symbol)
		return symbol
	}
	i := symbol - len(s.selectors)
	if i != len(s.history) {
		return s.recall(i)
	}
	run := int64(s.symbol(s.selectorRuns))
	if run == longRun {
		run = s.count(7)
	}
	s.selectorRepeats = run + leastRepeats - 1
	return s.recall(0)
}

// remember overwrites the second half of the history, round and round.
func (s *slice) remember(selector int) {
	if len(s.history) == 0 {
		return
	}
	s.history[s.historyEnd] = selector
	s.historyEnd++
	if s.historyEnd == len(s.history) {
		s.historyEnd /= 2
	}
}

// recall returns an entry of the history, and moves it halfway to the front.
func (s *slice) recall(i int) int {
	if i >= len(s.history) {
		s.fail(errBadReference)
		return 0
	}
	s.history[i/2], s.history[i] = s.history[i], s.history[i/2]
	return s.history[i/2]
}
