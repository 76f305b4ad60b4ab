package pass

import (
	"math"
	"sync"
	"sync/atomic"

	"github.com/spvrun/spvrun/internal/base/workers"
)

// A phase is the tasks that can run at the same time: drawing the tiles of one wave, and making the batches of the
// next. A task is the number of a tile, or that of a batch plus the number of tiles.
type phase struct {
	drawn, made *wave // either may be nil
	store       storeMode
	queues      []queue // one for each worker
	failure     failure
}

// A queue is the tasks that are assigned to one worker, whose cache likely holds their memory. Others steal from it
// once their own are empty.
type queue struct {
	tasks []int32
	next  atomic.Int32
	_     [64]byte // padding against false sharing
}

func (q *queue) add(task int) { q.tasks = append(q.tasks, int32(task)) }

// A failure is the error of the lowest task that has failed. Lower tasks still run, so the error that is reported does
// not depend on timing.
type failure struct {
	mu   sync.Mutex
	task atomic.Int32
	err  error
}

func (f *failure) note(task int32, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if task < f.task.Load() {
		f.task.Store(task)
		f.err = err
	}
}

// runPhase draws one wave, makes another, and stores all tiles if store says so.
func (p *Pass) runPhase(drawn, made *wave, store storeMode) error {
	ph := &p.phase
	ph.drawn, ph.made, ph.store = drawn, made, store
	ph.failure.task.Store(math.MaxInt32)
	if len(ph.queues) != p.threads {
		ph.queues = make([]queue, p.threads)
	}
	if store == storeNothing {
		p.queueTouchedTiles()
	} else {
		p.queueAllTiles()
	}
	for i := 0; made != nil && i < len(made.batches); i++ {
		ph.queues[i*p.threads/len(made.batches)].add(p.target.grid.Len() + i)
	}
	tasks := 0
	for i, w := range p.workers {
		if w != nil {
			w.touched, w.emptiedQueues = w.touched[:0], 0
		}
		if i < p.threads {
			tasks += len(ph.queues[i].tasks)
		}
	}
	threads := min(p.threadsFor(drawn), p.threadsFor(made))
	if err := workers.For(p.ctx, threads, tasks, p.phaseJob); err != nil {
		return err
	}
	for i := range ph.queues {
		ph.queues[i].tasks = ph.queues[i].tasks[:0]
		ph.queues[i].next.Store(0)
	}
	if ph.failure.err != nil || made == nil {
		return ph.failure.err
	}
	return p.writeFeedback(made)
}

// threadsFor returns how many threads may work on a wave, which may be nil. The race checker needs a single thread.
func (p *Pass) threadsFor(w *wave) int {
	if w != nil && w.hasEffects && p.options.Debug.Checks() {
		return 1
	}
	return p.threads
}

// queueTouchedTiles queues the tiles that the latest wave touches. A tile goes to the worker that has drawn in it
// before, or else to the first that binned a batch to it.
func (p *Pass) queueTouchedTiles() {
	for _, w := range p.workers {
		if w == nil {
			continue
		}
		for _, index := range w.touched {
			number := w.number
			t := &p.tiles[index]
			if t.memory != nil {
				number = t.worker
			}
			p.phase.queues[number].add(int(index))
		}
	}
}

// queueAllTiles queues each tile that is to be drawn or may have to be stored.
func (p *Pass) queueAllTiles() {
	target, drawn := &p.target, p.phase.drawn
	columns := target.tiles.Dx()
	total := target.tiles.Dx() * target.tiles.Dy() * target.grid.Layers
	for layer := range target.grid.Layers {
		for row := 0; row < target.tiles.Dy() && target.hasLayer(layer); row++ {
			first := target.grid.Index(target.tiles.Min.X, target.tiles.Min.Y+row, layer)
			// Tiles that no worker has yet go out in bands, which lie together in the images.
			band := (layer*target.tiles.Dy() + row) * columns * p.threads / total
			for index := first; index < first+columns; index++ {
				t := &p.tiles[index]
				isTouched := drawn != nil && t.links[drawn.parity].Load() != nil
				switch {
				case !isTouched && t.stored && t.changed == 0 && p.phase.store == storeForReading:
				case t.memory != nil:
					p.phase.queues[t.worker].add(index)
				case isTouched || target.changesAllTiles:
					p.phase.queues[band].add(index)
				}
			}
		}
	}
}

// doOneTask is called once for each task. It takes the next from the worker's own queue, or steals one.
func (p *Pass) doOneTask(number, _ int) error {
	ph, w := &p.phase, p.worker(number)
	for ; w.emptiedQueues < len(ph.queues); w.emptiedQueues++ {
		q := &ph.queues[(number+w.emptiedQueues)%len(ph.queues)]
		next := int(q.next.Add(1)) - 1
		if next >= len(q.tasks) {
			continue
		}
		task := q.tasks[next]
		if task < ph.failure.task.Load() {
			if err := w.do(int(task)); err != nil {
				ph.failure.note(task, err)
			}
		}
		break
	}
	return nil
}

func (w *worker) do(task int) error {
	ph, tiles := &w.pass.phase, w.pass.target.grid.Len()
	if task >= tiles {
		return w.makeBatch(ph.made, ph.made.batches[task-tiles])
	}
	if ph.drawn != nil {
		if err := w.drawTile(ph.drawn, task); err != nil {
			return err
		}
	}
	if ph.store == storeNothing {
		return nil
	}
	return w.storeTile(task, ph.store)
}
