// Package extract writes one draw or dispatch of a running program as an AmberScript, with its shaders, images and
// buffers, which expects the bytes that it gave.
package extract

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spvrun/spvrun/internal/tool/amber"
	"github.com/spvrun/spvrun/internal/vulkan/watch"
	"github.com/spvrun/spvrun/pipeline"
)

// Write is a [watch.Extractor]. It writes nothing unless the script passes alone, with one exception: work that
// fails, such as an endless shader, is written with no expectations, since that is when a script is most wanted.
func Write(folder string, work watch.Work, run func() error) error {
	if err := checkFolder(folder); err != nil {
		return err
	}
	s := newScript(work)
	s.describe()
	if s.err != nil {
		return s.err
	}
	if failure := run(); failure != nil {
		s.commands.line("# In the program it failed, so nothing is expected.")
		return s.finish().write(folder)
	}
	s.expectResults()
	if s.err != nil {
		return s.err
	}
	all := s.finish()
	if err := all.verify(s.engine); err != nil {
		return err
	}
	return all.write(folder)
}

// verify runs the script in a temporary folder.
func (all files) verify(engine pipeline.Engine) error {
	folder, err := os.MkdirTemp("", "spvrun-extract-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(folder) }() // a file that stays behind does no harm
	if err := all.write(folder); err != nil {
		return err
	}
	prefix := folder + string(os.PathSeparator)
	err = amber.Run(context.Background(), prefix+scriptName, amber.Options{Pipeline: pipeline.Options{Engine: engine}})
	if err != nil {
		cause := errors.New(strings.ReplaceAll(err.Error(), prefix, ""))
		return fmt.Errorf("as a script, it does not give what it gave in the program: %w", cause)
	}
	return nil
}
