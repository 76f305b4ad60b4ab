package fastpng

import "slices"

// The filter types of PNG, which predict a byte from the pixel to its left, the one above, or the best of three.
const filterSub, filterUp, filterPaeth = 1, 2, 4

// smallImage is the most bytes for which the slow Paeth filter takes no time to speak of.
const smallImage = 64 << 10

// filter prepares some rows for compression.
func (e *bandEncoder) filter(pix []byte, pitch, first, rows, bits int) {
	e.filtered = slices.Grow(e.filtered[:0], rows*(1+pitch))[:rows*(1+pitch)]
	for i := range rows {
		y, out := first+i, e.filtered[i*(1+pitch):][:1+pitch]
		row, above, pixel := pix[y*pitch:][:pitch], pix[max(y-1, 0)*pitch:], bits/2
		switch {
		case y > 0 && len(pix) <= smallImage:
			out[0] = filterPaeth
			paeth(out[1:], row, above, pixel)
		case y > 0 && roughness(row[pixel:], above[pixel:]) <= roughness(row[pixel:], row):
			out[0] = filterUp
			subtract(out[1:], row, above)
		default:
			out[0] = filterSub
			copy(out[1:], row[:pixel])
			subtract(out[1+pixel:], row[pixel:], row)
		}
		for at := 1; bits == 16 && at < len(out); at += 2 {
			out[at], out[at+1] = out[at+1], out[at]
		}
	}
}

// roughness estimates from a sample what it costs to code a as its difference from b.
func roughness(a, b []byte) (cost int) {
	for i := 0; i < len(a); i += 61 {
		cost += min(abs(int(a[i])-int(b[i])), 8)
	}
	return cost
}

func abs(n int) int { return max(n, -n) }

func paeth(dst, row, above []byte, pixel int) {
	subtract(dst[:pixel], row, above)
	for i := pixel; i < len(row); i++ {
		left, up, corner := int(row[i-pixel]), int(above[i]), int(above[i-pixel])
		estimate, best := left+up-corner, left
		for _, next := range [...]int{up, corner} {
			if abs(estimate-next) < abs(estimate-best) {
				best = next
			}
		}
		dst[i] = row[i] - byte(best)
	}
}

// subtract sets each byte of dst to a - b, eight at a time.
func subtract(dst, a, b []byte) {
	const top = 0x8080808080808080
	n := len(dst)
	a, b = a[:n], b[:n]
	i := 0
	for ; i <= n-8; i += 8 {
		x, y := little.Uint64(a[i:i+8]), little.Uint64(b[i:i+8])
		little.PutUint64(dst[i:i+8], ((x|top)-(y&^top))^((x^^y)&top))
	}
	for ; i < n; i++ {
		dst[i] = a[i] - b[i]
	}
}
