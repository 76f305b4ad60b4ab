package compute

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/spvrun/spvrun/internal/base/workers"
	"github.com/spvrun/spvrun/internal/gpu/descriptor"
	"github.com/spvrun/spvrun/internal/gpu/program"
	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/interp/ir"
)

const (
	jobsPerThread = 16       // so that uneven workgroups even out
	runsPerJob    = 16       // at most
	maxCopyBytes  = 64 << 20 // of all workers' copies of reduced buffers
)

// A Dispatch is one run of a compute shader.
type Dispatch struct {
	Pipeline *Pipeline
	Bindings *descriptor.Bindings
	// Base is the ID of the first workgroup.
	Base, Groups [3]uint32
}

// A worker is the state with which one thread runs a program.
type worker struct {
	machine *interp.Machine
	memory  []byte
	copies  [][]byte // of the reduced buffers
	params  params
	_       [64]byte // keeps other workers off the cache line
}

// A schedule cuts a dispatch into runs, and those into jobs.
type schedule struct {
	*variant
	Dispatch
	reductions       []descriptor.Reduction
	workers          []*worker
	perRun           int // workgroups
	rowRuns, runs    int
	perJob, jobCount int
}

// Run executes every workgroup of d. debug, if set, is a cache whose programs report to its log.
func Run(ctx context.Context, d *Dispatch, threads int, debug *program.Cache) error {
	total := float64(d.Groups[0]) * float64(d.Groups[1]) * float64(d.Groups[2])
	if total > math.MaxInt32 {
		return fmt.Errorf("cannot dispatch %d x %d x %d workgroups: there may be 0 to %d in all", d.Groups[0], d.Groups[1], d.Groups[2], math.MaxInt32)
	}
	built, err := d.Pipeline.variant(d.Bindings, debug)
	if err != nil || total == 0 {
		return err
	}
	if built.ordered || debug != nil {
		threads = 1
	}
	s := built.schedule(d, int(total), workers.Threads(threads))
	err = workers.For(ctx, len(s.workers), s.jobCount, func(worker, job int) error { return s.runJob(ctx, worker, job) })
	s.finish()
	return built.Explain(err)
}

func (p *variant) schedule(d *Dispatch, total, threads int) *schedule {
	s := &schedule{variant: p, Dispatch: *d, reductions: d.Pipeline.Interface.Reductions(nil, p.Slots, d.Bindings)}
	for _, r := range s.reductions {
		threads = min(threads, 1+maxCopyBytes/len(s.reductions)/max(len(r.Data), 1))
	}
	jobs := threads * jobsPerThread
	s.perRun = roundUp(min(p.groups, max(total/jobs, divideUp(ir.MaxWidth, p.stride))), p.abreast)
	s.rowRuns = divideUp(int(d.Groups[0]), s.perRun)
	s.runs = s.rowRuns * int(d.Groups[1]) * int(d.Groups[2])
	s.perJob = max(1, min(s.runs/jobs, runsPerJob))
	s.jobCount = divideUp(s.runs, s.perJob)
	s.workers = make([]*worker, min(threads, s.jobCount))
	return s
}

func divideUp(n, step int) int { return (n-1)/step + 1 }

func (s *schedule) runJob(ctx context.Context, index, job int) error {
	if s.workers[index] == nil {
		s.startWorker(index)
	}
	w, first := s.workers[index], job*s.perJob
	for i := range min(s.perJob, s.runs-first) {
		row, x := (first+i)/s.rowRuns, (first+i)%s.rowRuns*s.perRun
		groups := min(s.perRun, int(s.Groups[0])-x)
		for axis, n := range [3]int{x, row % int(s.Groups[1]), row / int(s.Groups[1])} {
			w.params.firstGroup[axis] = int32(s.Base[axis] + uint32(n))
		}
		w.params.base = int32(s.Base[0])
		clear(w.memory[:groups*s.groupBytes])
		if err := w.machine.Run(ctx, s.runLength(groups)); err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

func (p *variant) takeWorker() *worker {
	if w, ok := p.idle.Get().(*worker); ok {
		return w
	}
	w := &worker{machine: p.NewMachine(), memory: make([]byte, p.groups*p.groupBytes)}
	p.paramSlot.Bind(w.machine, &w.params)
	p.Listen(w.machine)
	w.machine.Bind(p.memorySlot, w.memory)
	return w
}

// startWorker readies a worker. All but the first reduce into copies, since atomics hold within a machine only.
func (s *schedule) startWorker(index int) {
	w := s.takeWorker()
	w.params.groupCount = [3]int32{int32(s.Groups[0]), int32(s.Groups[1]), int32(s.Groups[2])}
	s.Pipeline.Interface.Bind(w.machine, s.Slots, s.Bindings)
	s.workers[index] = w
	if index == 0 {
		return
	}
	w.copies = slices.Grow(w.copies[:0], len(s.reductions))[:len(s.reductions)]
	for i, r := range s.reductions {
		w.copies[i] = slices.Grow(w.copies[i][:0], len(r.Data))[:len(r.Data)]
		start := r.Op.Identity()
		for word := w.copies[i]; len(word) >= 4; word = word[4:] {
			binary.LittleEndian.PutUint32(word, start)
		}
		w.machine.Bind(r.Slot, w.copies[i])
	}
}

// finish combines the workers' copies, and keeps the workers for the next dispatch.
func (s *schedule) finish() {
	for index, w := range s.workers {
		if w == nil {
			continue
		}
		for i := 0; i < len(s.reductions) && index > 0; i++ {
			combine(s.reductions[i], w.copies[i])
		}
		s.idle.Put(w)
	}
}

func combine(r descriptor.Reduction, part []byte) {
	le := binary.LittleEndian
	for whole := r.Data; len(whole) >= 4; whole, part = whole[4:], part[4:] {
		le.PutUint32(whole, r.Op.Eval(le.Uint32(whole), le.Uint32(part), 0))
	}
}
