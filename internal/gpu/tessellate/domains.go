package tessellate

// addTriangle follows "Triangle Tessellation".
func (m *Mesh) addTriangle(levels *Levels) {
	// The sides run from the corner where u is 1 to that where v is, and on. They lie at w = 0, u = 0 and v = 0.
	ring := m.addRing([3][]int32{m.outer[2].places(), m.outer[0].places(), m.outer[1].places()}, 0)
	if !m.isUndivided(3, levels.Inner[:1]) {
		inner := &m.inner[0]
		inner.divideInner(levels.Inner[0], m.config.Spacing)
		for k := 1; 2*k <= inner.segments; k++ {
			at := inner.at[k : inner.segments-k+1]
			next := m.addRing([3][]int32{at, at, at}, at[0]/3)
			for i := range ring {
				m.stitch(ring[i], next[i])
			}
			ring = next
		}
	}
	if len(ring[0].at) == 2 {
		m.triangle(ring[0].first, ring[1].first, ring[2].first)
	}
}

func (d *division) places() []int32 { return d.at[:d.segments+1] }

// addRing adds the vertices of one of the concentric triangles. Each lies straight inwards from a place on the
// patch's edge: the coordinate that is 0 there is 2 × inset, and the other two are each less by inset.
func (m *Mesh) addRing(places [3][]int32, inset int32) (ring [3]side) {
	first := m.next()
	if len(places[0]) == 1 {
		m.vertex(one/3, one/3)
		centre := side{first: first, last: first, at: places[0]}
		return [3]side{centre, centre, centre}
	}
	for i, at := range places {
		ring[i] = side{first: m.next(), last: m.next() + uint32(len(at)-1), step: 1, at: at}
		for k, place := range at[:len(at)-1] {
			var c [3]int32
			c[(i+1)%3], c[(i+2)%3] = place-inset, 2*inset
			if k == 0 {
				c[(i+1)%3] = 2 * inset
			}
			c[i] = one - c[(i+1)%3] - c[(i+2)%3]
			m.vertex(c[0], c[1])
		}
	}
	ring[2].last = first
	return ring
}

// addQuad follows "Quad Tessellation".
func (m *Mesh) addQuad(levels *Levels) {
	border := m.addBorder()
	if m.isUndivided(4, levels.Inner[:]) {
		m.triangle(border[0].first, border[1].first, border[3].first)
		m.triangle(border[1].first, border[2].first, border[3].first)
		return
	}
	for i := range m.inner {
		m.inner[i].divideInner(levels.Inner[i], m.config.Spacing)
	}
	for i, inner := range m.addGrid() {
		m.stitch(border[i], inner)
	}
}

// addBorder adds the vertices of the sides at v = 0, u = 1, v = 1 and u = 0, which run round from the origin.
func (m *Mesh) addBorder() (border [4]side) {
	for i, edge := range [4]int{1, 2, 3, 0} {
		at := m.outer[edge].places()
		border[i] = side{first: m.next(), last: m.next() + uint32(len(at)-1), step: 1, at: at}
		for _, place := range at[:len(at)-1] {
			c := [4][2]int32{{place, 0}, {one, place}, {one - place, one}, {0, one - place}}[i]
			m.vertex(c[0], c[1])
		}
	}
	border[3].last = border[0].first
	return border
}

// addGrid adds the inner vertices with the triangles between them, and returns their sides as addBorder does.
func (m *Mesh) addGrid() [4]side {
	us, vs := m.inner[0].at[1:m.inner[0].segments], m.inner[1].at[1:m.inner[1].segments]
	first, row := m.next(), uint32(len(us))
	for y, v := range vs {
		for x, u := range us {
			if x > 0 && y > 0 {
				// Diagonals point at the centre, so that the pattern is symmetric.
				fromCentreU, fromCentreV := us[x-1]+u-one, vs[y-1]+v-one
				m.addCell(m.next(), row, int64(fromCentreU)*int64(fromCentreV) > 0)
			}
			m.vertex(u, v)
		}
	}
	last := m.next() - 1
	corners := [4]uint32{first, first + row - 1, last, last - row + 1}
	return [4]side{
		{corners[0], corners[1], 1, us}, {corners[1], corners[2], int32(row), vs},
		{corners[2], corners[3], -1, us}, {corners[3], corners[0], -int32(row), vs},
	}
}

// addCell adds the two triangles of the grid's cell that ends at a vertex. Their diagonal ends there too, or does not.
func (m *Mesh) addCell(last, row uint32, diagonalEndsAtLast bool) {
	first, nextInU, nextInV := last-row-1, last-row, last-1
	if diagonalEndsAtLast {
		m.triangle(first, nextInU, last)
		m.triangle(first, last, nextInV)
	} else {
		m.triangle(first, nextInU, nextInV)
		m.triangle(nextInU, last, nextInV)
	}
}
