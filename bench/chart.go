package main

import (
	"cmp"
	"fmt"
	"html"
	"math"
	"slices"
	"strings"
)

// The chart's measures, in pixels.
const (
	chartWidth, chartTop    = 760, 64
	barsLeft, barsWidth     = 96, 610
	barHeight, sceneSpacing = 10, 7
)

var barColors = [...]string{"#1f6feb", "#e8912d"}

// chart draws how many times faster than the fastest driver each scene's frames are.
func (s *suite) chart() string {
	results := slices.SortedFunc(slices.Values(s.results), func(a, b result) int {
		return cmp.Compare(frameRatio(0)(b), frameRatio(0)(a))
	})
	largest := 1.0
	for _, r := range results {
		for engine := range s.engines {
			largest = max(largest, frameRatio(engine)(r))
		}
	}
	unit := barsWidth / math.Ceil(largest)
	rowHeight := len(s.engines)*barHeight + sceneSpacing
	bottom := chartTop + len(results)*rowHeight

	var b strings.Builder
	add := func(format string, args ...any) { b.WriteString(fmt.Sprintf(format, args...) + "\n") }
	add(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" `+
		`font-family="sans-serif" font-size="12" fill="#24292f">`, chartWidth, bottom+12)
	add(`<rect width="100%%" height="100%%" fill="#fff"/>`)
	add(`<text x="12" y="24" font-size="15">Frames a second, over those of the fastest driver</text>`)
	for i, e := range s.engines {
		x := chartWidth - 100*(len(s.engines)-i)
		add(`<rect x="%d" y="14" width="12" height="12" fill="%s"/><text x="%d" y="24">%s</text>`,
			x, barColors[i], x+17, e.name)
	}
	for tick := 1.0; tick <= math.Ceil(largest); tick += math.Ceil(largest / 20) {
		x := barsLeft + tick*unit
		add(`<path d="M%.1f %dV%d" stroke="#d0d7de"/><text x="%.1f" y="%d" text-anchor="middle">%g×</text>`,
			x, chartTop-6, bottom, x, chartTop-12, tick)
	}
	for row, r := range results {
		y := chartTop + row*rowHeight
		add(`<text x="%d" y="%d" text-anchor="end">%s</text>`,
			barsLeft-8, y+(rowHeight-sceneSpacing)/2+4, html.EscapeString(r.scene))
		for i := range s.engines {
			ratio, top := frameRatio(i)(r), y+i*barHeight
			add(`<rect x="%d" y="%d" width="%.1f" height="%d" fill="%s"/>`+
				`<text x="%.1f" y="%d" font-size="9">%.1f</text>`,
				barsLeft, top, ratio*unit, barHeight-1, barColors[i], barsLeft+ratio*unit+4, top+barHeight-2, ratio)
		}
	}
	add(`<path d="M%.1f %dV%d" stroke="#24292f"/>`, barsLeft+unit, chartTop-6, bottom)
	add(`</svg>`)
	return b.String()
}
