package compute

import (
	"math"

	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/interp/ir"
)

// A log holds a job's atomic float additions until its turn comes. It has two arrays, or columns, with a word for each
// lane of each addition. The first holds the offset plus one, so that zero marks an inactive lane, and the second the
// operand. The log's first word is how many bytes of each column are in use.
const (
	columnBytes = 1 << 20
	offsetsAt   = 64
	operandsAt  = offsetsAt + columnBytes + 2048 // the gap keeps the columns in different cache sets
	logBytes    = operandsAt + columnBytes
)

// fullLogReport is the ID of the report by which a program asks for its full log to be replayed.
const fullLogReport = math.MaxUint32 - 1

// appendToLog emits the logging of a strip's additions.
func appendToLog(log ir.Region, width int, offset, x ir.Int) {
	b := log.Builder()
	b.If(log.LoadAt(0).GreaterEqU(b.Int(columnBytes)), func() { b.Report(fullLogReport) })
	used, lane := log.LoadAt(0), b.LaneIndex()
	at := used.Add(lane.AndConst(uint32(width - 1)).MulConst(4))
	log.Store(at.AddConst(offsetsAt), offset.AddConst(1))
	log.Store(at.AddConst(operandsAt), x)
	log.Atomic(ir.AtomicMaxU, b.Int(0), used.AddConst(int32(4*width)))
}

// The slots of the replay kernel.
const (
	logSlot = iota
	bufferSlot
)

// buildReplay returns the kernel that does a log's additions, one in each lane, and clears their offsets.
func buildReplay(engine interp.Engine) (*interp.Kernel, error) {
	b := ir.NewBuilder()
	log := b.NewRegion(ir.RegionInfo{MinSize: logBytes})
	buffer := b.NewRegion(ir.RegionInfo{})
	offset := log.LoadStream(b.Int(offsetsAt)).AddConst(-1)
	buffer.Atomic(ir.AtomicFloatAdd, offset, log.LoadStream(b.Int(operandsAt)))
	log.StoreStream(b.Int(offsetsAt), b.Int(0))
	return interp.Build(b, engine)
}

type atomicLog struct {
	words  []uint32
	replay *interp.Machine
}

func newAtomicLog(replay *interp.Kernel) *atomicLog {
	l := &atomicLog{make([]uint32, logBytes/4), replay.NewMachine()}
	l.replay.Bind(logSlot, interp.Bytes(l.words))
	return l
}

func (l *atomicLog) bind(m *interp.Machine, slot int, buffer []byte) {
	m.Bind(slot, interp.Bytes(l.words))
	l.replay.Bind(bufferSlot, buffer)
}

// replayLogs waits for the job's turn, and empties the worker's logs into their buffers.
func (w *worker) replayLogs() error {
	for _, state := range w.accumulators {
		if state.log == nil || state.log.words[0] == 0 {
			continue
		}
		if err := w.awaitTurn(); err != nil {
			return err
		}
		used := &state.log.words[0]
		if err := state.log.replay.Run(w.batch.ctx, int(*used/4)); err != nil {
			return err
		}
		*used = 0
	}
	return nil
}

// listenForFullLogs makes the worker answer fullLogReport, and pass other reports on as before.
func (w *worker) listenForFullLogs() {
	others := w.machine.OnReport
	w.machine.OnReport = func(r interp.Report) error {
		if r.ID == fullLogReport {
			return w.replayLogs()
		}
		return others(r)
	}
}
