package camera

import "math"

// A Matrix has its rows, and multiplies column vectors.
type Matrix [4][4]float64

// Identity changes nothing.
var Identity = Matrix{{0: 1}, {1: 1}, {2: 1}, {3: 1}}

// Times returns m × n.
func (m Matrix) Times(n Matrix) (product Matrix) {
	for row := range 4 {
		for column := range 4 {
			for k := range 4 {
				product[row][column] += float64(m[row][k] * n[k][column])
			}
		}
	}
	return product
}

// Columns returns the top left of m, column by column, as the nearest finite floats.
func (m Matrix) Columns(columns, rows int) (values []float32) {
	for column := range columns {
		for row := range rows {
			values = append(values, float32(max(-math.MaxFloat32, min(m[row][column], math.MaxFloat32))))
		}
	}
	return values
}
