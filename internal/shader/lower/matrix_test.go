package lower_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/spvrun/spvrun/pipeline"
)

// A matrixCase is one specialization of matrices.comp.
type matrixCase struct{ variant, m, n, k, order, lanes int }

const matrixStride, matrixWords = 48, 48 * 32

func (c matrixCase) index(matrix, row, column int) int {
	if c.order == 1 {
		row, column = column, row
	}
	return matrix*matrixWords + row*matrixStride + column
}

func (c matrixCase) expected(words []uint32) []uint32 {
	want := slices.Clone(words)
	at := func(matrix, row, column int) int64 { return int64(int32(words[c.index(matrix, row, column)])) }
	for row := range c.m {
		for column := range c.n {
			sum := at(2, row, column)
			for k := 0; k < c.k && c.variant < 2; k++ {
				y := at(1, k, column)
				if c.variant == 1 {
					y = int64(uint8(y))
				}
				sum += at(0, row, k) * y
			}
			switch c.variant {
			case 1:
				sum = min(sum+0x7ffffc00, math.MaxInt32)
			case 2:
				sum = 3*sum - 1 + int64(c.m*c.n)
			}
			want[c.index(2, row, column)] = uint32(sum)
		}
	}
	return want
}

func TestCooperativeMatrices(t *testing.T) {
	shader, err := pipeline.LoadShader("testdata/matrices.comp.spv")
	must(t, err)
	r, words := rand.New(rand.NewPCG(1, 2)), make([]uint32, 3*matrixWords)
	for i := range words {
		words[i] = uint32(r.IntN(41) - 20)
	}
	for _, c := range []matrixCase{
		{0, 16, 16, 16, 0, 32}, {0, 16, 16, 16, 1, 32}, {0, 16, 8, 16, 1, 64}, {0, 8, 8, 4, 0, 4}, {0, 4, 32, 8, 1, 16},
		{1, 16, 16, 32, 0, 32}, {1, 8, 16, 8, 1, 8}, {1, 8, 8, 8, 1, 64}, {2, 16, 16, 16, 0, 16}, {2, 16, 8, 8, 1, 64},
	} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			special := shader.WithConstant("CASE", c.variant).WithConstant("ORDER", c.order).WithConstant("9", c.lanes)
			special = special.WithConstant("M", c.m).WithConstant("N", c.n).WithConstant("K", c.k)
			run := func(options pipeline.Options, check bool) {
				options.SubgroupSize = c.lanes
				p, err := pipeline.NewCompute(special, options)
				must(t, err)
				data, b := bytesOf(words...), p.NewBindings()
				b.Buffer("0:0", data)
				b.Buffer("0:1", make([]byte, 4*matrixWords))
				ctx, report := pipeline.WithDebug(t.Context(), pipeline.Debug{Check: check})
				must(t, p.Dispatch(ctx, b, 1, 1, 1))
				if !slices.Equal(wordsOf(data), c.expected(words)) || report().String() != "" {
					t.Errorf("%+v gives a wrong matrix, or reports %v", options, report())
				}
			}
			for _, engine := range pipeline.Engines() {
				run(pipeline.Options{Engine: engine}, false)
			}
			run(pipeline.Options{}, true)
		})
	}
}
