package exr

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/spvrun/spvrun/internal/base/unsupported"
	"github.com/spvrun/spvrun/texture/internal/payload"
)

// dwaHeader starts a chunk of DWAA or DWAB. After it come rules that give each channel a scheme, and then
// four compressed streams: the plain channels, the AC and DC coefficients of the lossy ones, and the run-length coded.
type dwaHeader struct {
	Version                         uint64
	PlainSize, PlainPacked          uint64
	ACPacked, DCPacked              uint64
	RunsPacked, RunsSize, RunsPlain uint64
	ACCount, DCCount                uint64
	ACIsDeflated                    uint64
}

// The schemes.
const (
	plainScheme = iota
	lossyScheme
	runsScheme
)

// A dwaRule says how the channels of one name, in any layer, and of one type are stored.
type dwaRule struct {
	name     string
	kind     sampleType
	scheme   int
	color    int // 0 to 2 for red, green and blue, which are stored together as Y'CbCr; otherwise -1
	foldCase bool
}

// dwaStreams are a chunk's streams, decompressed. Each is used up from the front.
type dwaStreams struct {
	plain, runs, dc []byte
	ac              []uint16
}

func expandDWA(s *scratch, lines []byte, c chunk, channels []channel) error {
	var h dwaHeader
	size, err := binary.Decode(c.data, little, &h)
	if err != nil {
		return errCorrupt
	}
	if h.Version != 2 {
		return unsupported.Feature("version %d", h.Version)
	}
	rules, rest, err := readDWARules(c.data[size:])
	if err != nil {
		return err
	}
	blocks := (c.width + 7) / 8 * ((c.height + 7) / 8) * len(channels)
	streams, err := h.decompress(s, rest, len(lines), blocks)
	if err != nil {
		return err
	}
	planes := planesOf(lines, c, channels)
	schemes, colors := classify(planes, rules)
	for _, color := range colors {
		if err := streams.readLossy([]plane{planes[color[0]], planes[color[1]], planes[color[2]]}); err != nil {
			return err
		}
	}
	for i, p := range planes {
		switch {
		case slices.ContainsFunc(colors, func(color [3]int) bool { return slices.Contains(color[:], i) }):
		case schemes[i] == lossyScheme:
			err = streams.readLossy([]plane{p})
		case schemes[i] == runsScheme:
			err = streams.readByteplanes(p)
		default:
			streams.plain, err = p.copyFrom(streams.plain)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func readDWARules(src []byte) (rules []dwaRule, rest []byte, err error) {
	if len(src) < 2 || little.Uint16(src) < 2 || int(little.Uint16(src)) > len(src) {
		return nil, nil, errCorrupt
	}
	list, rest := src[2:little.Uint16(src)], src[little.Uint16(src):]
	for len(list) > 0 {
		name, after, _ := bytes.Cut(list, []byte{0})
		if len(after) < 2 || after[0]>>4 > 3 {
			return nil, nil, errCorrupt
		}
		flags := int(after[0])
		rules = append(rules, dwaRule{string(name), sampleType(after[1]), flags >> 2 & 3, flags>>4 - 1, flags&1 != 0})
		list = after[2:]
	}
	return rules, rest, nil
}

// classify returns each plane's scheme, and the planes of red, green and blue for each layer that has all three.
func classify(planes []plane, rules []dwaRule) (schemes []int, colors [][3]int) {
	schemes = make([]int, len(planes))
	var layers []string
	for i, p := range planes {
		dot := strings.LastIndexByte(p.name, '.') + 1
		layer, name := p.name[:dot], p.name[dot:]
		if !slices.Contains(layers, layer) {
			layers, colors = append(layers, layer), append(colors, [3]int{-1, -1, -1})
		}
		for _, rule := range rules {
			sameName := rule.name == name || rule.foldCase && strings.EqualFold(rule.name, name)
			if !sameName || rule.kind != p.kind {
				continue
			}
			schemes[i] = rule.scheme
			if rule.color >= 0 {
				colors[slices.Index(layers, layer)][rule.color] = i
			}
		}
	}
	return schemes, slices.DeleteFunc(colors, func(color [3]int) bool { return slices.Min(color[:]) < 0 })
}

// decompress takes the size of the chunk's samples and the number of its blocks, which bound the streams.
func (h *dwaHeader) decompress(s *scratch, src []byte, size, blocks int) (streams dwaStreams, err error) {
	if max(h.PlainSize, h.RunsPlain, h.RunsSize/2) > uint64(size) || max(h.DCCount, h.ACCount/64) > uint64(blocks) {
		return streams, errCorrupt
	}
	next := func(packed uint64) (part []byte) {
		if packed > uint64(len(src)) {
			err = errCorrupt
			return nil
		}
		part, src = src[:packed], src[packed:]
		return part
	}
	inflated := func(packed []byte, size uint64) []byte {
		out := make([]byte, size)
		if err == nil && size > 0 {
			err = payload.Inflate(out, packed)
		}
		return out
	}
	streams.plain = inflated(next(h.PlainPacked), h.PlainSize)
	ac := next(h.ACPacked)
	streams.dc = make([]byte, 2*h.DCCount)
	unpredict(streams.dc, inflated(next(h.DCPacked), 2*h.DCCount))
	runs := inflated(next(h.RunsPacked), h.RunsSize)
	streams.runs = make([]byte, h.RunsPlain)
	if err == nil {
		err = expandRuns(streams.runs, runs)
	}
	streams.ac = resize(&s.words, int(h.ACCount))
	switch {
	case err != nil || h.ACCount == 0:
	case h.ACIsDeflated == 0:
		err = s.huffman.decode(streams.ac, ac)
	default:
		words := inflated(ac, 2*h.ACCount)
		for i := range streams.ac {
			streams.ac[i] = little.Uint16(words[2*i:])
		}
	}
	return streams, err
}

// readByteplanes reads the lowest byte of every sample, then the next, and so on.
func (s *dwaStreams) readByteplanes(p plane) error {
	if len(s.runs) < p.size() {
		return errCorrupt
	}
	for place := range p.kind.bytes() {
		for y := range p.height {
			row := p.row(y)
			for x, b := range s.runs[:p.width] {
				row[x*p.kind.bytes()+place] = b
			}
			s.runs = s.runs[p.width:]
		}
	}
	return nil
}
