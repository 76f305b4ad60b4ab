package diagnose

import (
	"fmt"
	"slices"

	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/spirv"
)

// coverage is what a check has and has not looked at.
type coverage struct {
	// ran has a word for each shader that is to be checked, which lane code reads. It is zero until the shader runs.
	ran  map[*spirv.EntryPoint][]byte
	gaps []string
}

// Expect says that a shader is to be checked, so that the result can tell if it never ran.
func (g *Log) Expect(entry *spirv.EntryPoint) { g.ranFlag(entry) }

func (g *Log) ranFlag(entry *spirv.EntryPoint) []byte {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.coverage.ran[entry] == nil {
		g.coverage.ran[entry] = make([]byte, 4)
	}
	return g.coverage.ran[entry]
}

// Unchecked notes something that the check could not look at.
func (g *Log) Unchecked(what string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if !slices.Contains(g.coverage.gaps, what) {
		g.coverage.gaps = append(g.coverage.gaps, what)
	}
}

// Unchecked is Log.Unchecked for the probe's log.
func (p *Probe) Unchecked(what string) { p.log.Unchecked(what) }

// Enter notes that the active lanes run a shader.
func (p *Probe) Enter(entry *spirv.EntryPoint) {
	g, flag := p.log, p.log.ranFlag(entry)
	id := g.listen(func(*Handler, *interp.Report) {
		g.mu.Lock()
		defer g.mu.Unlock()
		flag[0] = 1
	})
	isFirst := p.b.NewRegion(ir.RegionInfo{Data: flag}).LoadAt(0).Eq(p.b.Int(0))
	p.b.If(isFirst.And(p.identity.Real), func() { p.b.Report(id) })
}

func (c *coverage) collect(r *Result) {
	r.Unchecked = slices.Sorted(slices.Values(c.gaps))
	for entry, flag := range c.ran {
		if flag[0] == 0 {
			r.NeverRan = append(r.NeverRan, fmt.Sprintf("the %s shader %s", entry.Stage(), entry.Module.Name))
		}
	}
	if len(c.ran) == 0 {
		r.NeverRan = []string{"any shader"}
	}
	slices.Sort(r.NeverRan)
	r.NeverRan = slices.Compact(r.NeverRan)
}
