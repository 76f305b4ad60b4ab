package extract

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spvrun/spvrun/internal/base/atomicfile"
	"github.com/spvrun/spvrun/internal/tool/overwrite"
)

const (
	scriptName = "draw.amber"
	header     = "#!amber\n# Written by spvrun exec --extract.\n"
)

type file struct {
	name string
	data []byte
}

type files []file

// checkFolder accepts one that is new, empty or an earlier extraction, so that no file of the user's is lost.
func checkFolder(folder string) error {
	entries, err := os.ReadDir(folder)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case len(entries) > 0 && !bytes.HasPrefix(overwrite.Head(filepath.Join(folder, scriptName)), []byte(header)):
		return fmt.Errorf("will not write into %s, which has other files; give the script a folder of its own", folder)
	}
	return nil
}

// write writes every file, or none.
func (all files) write(folder string) error {
	_, err := os.Stat(folder)
	isNew := errors.Is(err, fs.ErrNotExist)
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	err = all.commit(folder)
	if err != nil && isNew {
		_ = os.Remove(folder) // the first error says more
	}
	return err
}

func (all files) commit(folder string) error {
	var batch atomicfile.Batch
	defer batch.Discard()
	for _, f := range all {
		if err := batch.Add(filepath.Join(folder, f.name), f.data); err != nil {
			return err
		}
	}
	return batch.Commit()
}
