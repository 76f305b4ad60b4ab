package interp

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/spvrun/spvrun/interp/ir"
)

// BenchmarkBuild shows that the time to optimise and compile an instruction does not grow with the program.
func BenchmarkBuild(b *testing.B) {
	for _, size := range []int{1000, 10000, 100000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			g := generator{Rand: rand.New(rand.NewPCG(1, 2))}
			var parts []statement
			for insts := 0; insts < size; {
				alone := ir.NewBuilder()
				parts = append(parts, g.statements(2))
				emitRandom(alone, parts[len(parts)-1:], 0)
				insts += alone.Len() - 30
			}
			insts := 0
			for b.Loop() {
				builder := ir.NewBuilder()
				emitRandom(builder, parts, randomVars)
				insts += builder.Len()
				if _, err := Build(builder, Auto); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(insts), "ns/inst")
		})
	}
}
