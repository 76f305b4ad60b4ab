package interp

import (
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/spvrun/spvrun/interp/ir"
)

// dumps is where programs are listed as they are compiled.
var dumps = struct {
	sync.Mutex
	to    io.Writer
	count int
}{to: dumpsByEnvironment()}

// dumpsByEnvironment serves programs that have no flag of ours: tests, and those that load the driver.
func dumpsByEnvironment() io.Writer {
	value := os.Getenv("SPVRUN_DUMP_IR")
	if value != "" && value != "0" {
		return standardError{}
	}
	return nil
}

// standardError writes to whatever os.Stderr is by then, since the driver's server replaces it.
type standardError struct{}

func (standardError) Write(text []byte) (int, error) { return os.Stderr.Write(text) }

// DumpTo lists every program that is compiled from now on to w, or with nil stops that.
// Setting SPVRUN_DUMP_IR=1 does the same with standard error.
func DumpTo(w io.Writer) {
	dumps.Lock()
	defer dumps.Unlock()
	dumps.to, dumps.count = w, 0
}

func dump(p *ir.Program) {
	dumps.Lock()
	defer dumps.Unlock()
	if dumps.to != nil {
		dumps.count++
		_, _ = fmt.Fprintf(dumps.to, "program %d:\n%v\n", dumps.count, p) // a failed listing must not fail the run
	}
}
