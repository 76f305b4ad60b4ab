package astc

// Partition returns, in row order, the subset of each texel of a block that a seed splits into count subsets.
// Each subset has a sawtooth over the block, and a texel goes to the highest.
func Partition(width, height, count, seed int) []uint8 {
	random := hash52(uint32(seed + (count-1)*1024))
	shiftX, shiftY := 5, 5
	if count == 3 {
		shiftX = 6
	}
	if seed&2 != 0 {
		shiftY = 4
	}
	if seed&1 != 0 {
		shiftX, shiftY = shiftY, shiftX
	}
	scale := 1
	if width*height < 31 {
		scale = 2
	}
	slope := func(nibble, shift int) int {
		n := int(random >> (4 * nibble) & 15)
		return n * n >> shift * scale
	}
	subsets := make([]uint8, width*height)
	var highest [maxTexels]int
	for subset := range count {
		dx := slope(2*subset, shiftX)
		dy := slope(2*subset+1, shiftY)
		offset := int(random >> (14 - 4*subset))
		for y := range height {
			for x := range width {
				i, level := y*width+x, (dx*x+dy*y+offset)&63
				if level > highest[i] {
					subsets[i], highest[i] = uint8(subset), level
				}
			}
		}
	}
	return subsets
}

func hash52(p uint32) uint32 {
	p ^= p >> 15
	p -= p << 17
	p += p << 7
	p += p << 4
	p ^= p >> 5
	p += p << 16
	p ^= p >> 7
	p ^= p >> 3
	p ^= p << 6
	return p ^ p>>17
}
