package atomicfile

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"sync"
)

// temporaries are the process's files that have not yet been renamed or removed.
var temporaries = registry{files: map[*os.File]bool{}}

type registry struct {
	sync.Mutex
	files  map[*os.File]bool
	closed bool
}

var errShutDown = errors.New("the program is ending")

// Shutdown removes every temporary file, and makes all writes fail from then on, those under way too.
// A program calls it before it exits with goroutines that may still be writing.
func Shutdown() { temporaries.shutDown() }

func (r *registry) shutDown() {
	r.Lock()
	defer r.Unlock()
	r.closed = true
	for file := range r.files {
		r.remove(file)
	}
}

// create makes a hidden file. The folder is empty or ends in a separator.
func (r *registry) create(folder string) (*os.File, error) {
	r.Lock()
	defer r.Unlock()
	if r.closed {
		return nil, errShutDown
	}
	name := fmt.Sprintf("%s.spvrun-%016x.tmp", folder, rand.Uint64())
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err == nil {
		r.files[file] = true
	}
	return file, err
}

// rename puts files in their places. A shutdown comes before all of them or after.
func (r *registry) rename(files []staged) error {
	r.Lock()
	defer r.Unlock()
	for _, s := range files {
		if err := os.Rename(s.temp.Name(), s.target); err != nil {
			return describe(s.path, err)
		}
		delete(r.files, s.temp)
	}
	return nil
}

// discard removes a file, unless it has been renamed.
func (r *registry) discard(file *os.File) {
	r.Lock()
	defer r.Unlock()
	if r.files[file] {
		r.remove(file)
	}
}

func (r *registry) remove(file *os.File) {
	_ = file.Close()           // Windows removes no open file
	_ = os.Remove(file.Name()) // nothing more can be done
	delete(r.files, file)
}
