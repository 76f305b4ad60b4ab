package compute

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/spvrun/spvrun/internal/base/workers"
	"github.com/spvrun/spvrun/internal/bind/binding"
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
	Groups    [3]int
	Resources *binding.Bound
	Threads   int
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
	*program
	*Dispatch
	reductions       []binding.Reduction
	workers          []*worker
	perRun           int // workgroups
	rowRuns, runs    int
	perJob, jobCount int
}

// Run executes every workgroup of d.
func (p *Pipeline) Run(ctx context.Context, d *Dispatch) error {
	total := 1.0
	for _, n := range d.Groups {
		if total *= float64(n); n < 0 || total > math.MaxInt32 {
			return fmt.Errorf("cannot dispatch %d x %d x %d workgroups: there may be 0 to %d in all", d.Groups[0], d.Groups[1], d.Groups[2], math.MaxInt32)
		}
	}
	built, err := p.program(d.Resources)
	if err != nil || total == 0 {
		return err
	}
	s := built.schedule(d, int(total))
	err = workers.For(ctx, len(s.workers), s.jobCount, func(worker, job int) error { return s.runJob(ctx, worker, job) })
	s.finish()
	if limit, ok := errors.AsType[*interp.LoopLimitError](err); ok {
		return p.config.Shader.LoopLimitError(limit.Site, p.config.LoopLimit)
	}
	return err
}

func (p *program) schedule(d *Dispatch, total int) *schedule {
	s := &schedule{program: p, Dispatch: d, reductions: p.binder.Reductions(nil, d.Resources)}
	threads := workers.Threads(d.Threads)
	if p.ordered || p.log != nil {
		threads = 1
	}
	for _, r := range s.reductions {
		threads = min(threads, 1+maxCopyBytes/len(s.reductions)/max(len(r.Data), 1))
	}
	jobs := threads * jobsPerThread
	s.perRun = roundUp(min(p.groups, max(total/jobs, divideUp(ir.MaxWidth, p.stride))), p.abreast)
	s.rowRuns = divideUp(d.Groups[0], s.perRun)
	s.runs = s.rowRuns * d.Groups[1] * d.Groups[2]
	s.perJob = max(1, min(s.runs/jobs, runsPerJob))
	s.jobCount = divideUp(s.runs, s.perJob)
	s.workers = make([]*worker, min(threads, s.jobCount))
	return s
}

func divideUp(n, step int) int { return (n-1)/step + 1 }

func (s *schedule) runJob(ctx context.Context, index, job int) error {
	if s.workers[index] == nil {
		if err := s.startWorker(index); err != nil {
			return err
		}
	}
	w, first := s.workers[index], job*s.perJob
	for i := range min(s.perJob, s.runs-first) {
		row, x := (first+i)/s.rowRuns, (first+i)%s.rowRuns*s.perRun
		groups := min(s.perRun, s.Groups[0]-x)
		w.params.firstGroup = [3]int32{int32(x), int32(row % s.Groups[1]), int32(row / s.Groups[1])}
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

func (p *program) takeWorker() *worker {
	if w, ok := p.idle.Get().(*worker); ok {
		return w
	}
	w := &worker{machine: p.kernel.NewMachine(), memory: make([]byte, p.groups*p.groupBytes)}
	p.paramSlot.Bind(w.machine, &w.params)
	if p.log != nil {
		w.machine.OnReport = p.log.Handler()
	}
	w.machine.Bind(p.memorySlot, w.memory)
	return w
}

// startWorker readies a worker. All but the first reduce into copies, since atomics hold within a machine only.
func (s *schedule) startWorker(index int) error {
	w := s.takeWorker()
	w.params.groupCount = [3]int32{int32(s.Groups[0]), int32(s.Groups[1]), int32(s.Groups[2])}
	if err := s.binder.Bind(w.machine, s.Resources); err != nil {
		return err
	}
	if s.workers[index] = w; index == 0 {
		return nil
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
	return nil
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

func combine(r binding.Reduction, part []byte) {
	le := binary.LittleEndian
	for whole := r.Data; len(whole) >= 4; whole, part = whole[4:], part[4:] {
		le.PutUint32(whole, r.Op.Eval(le.Uint32(whole), le.Uint32(part), 0))
	}
}
