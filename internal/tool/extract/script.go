package extract

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spvrun/spvrun/internal/gpu/descriptor"
	"github.com/spvrun/spvrun/internal/gpu/program"
	"github.com/spvrun/spvrun/internal/tool/amber"
	"github.com/spvrun/spvrun/internal/vulkan/watch"
	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/sampler"
)

// A script is one that is being written. It keeps the first error, so that its parts need no checks of their own.
type script struct {
	watch.Work
	stages   []*program.Stage
	bindings *descriptor.Bindings
	engine   pipeline.Engine

	declarations, pipeline, commands text

	files    files
	size     int64 // of the files
	buffers  []*buffer
	images   map[imageKey]*picture
	pictures []*picture // the same, in order
	samplers map[sampler.State]string
	err      error
}

// text is lines of a script.
type text struct{ lines []string }

func (t *text) line(format string, args ...any) {
	t.lines = append(t.lines, fmt.Sprintf(format, args...))
}

// lineIf leaves out a setting that has its default.
func (t *text) lineIf(isNeeded bool, format string, args ...any) {
	if isNeeded {
		t.line(format, args...)
	}
}

func newScript(work watch.Work) *script {
	s := &script{Work: work, images: map[imageKey]*picture{}, samplers: map[sampler.State]string{}}
	if work.Draw != nil {
		s.stages, s.bindings = work.Draw.Pipeline.Stages, work.Draw.Bindings
	} else {
		s.stages = []*program.Stage{work.Dispatch.Pipeline.Stage}
		s.bindings = work.Dispatch.Bindings
	}
	s.engine = pipeline.Engine(s.stages[0].Options.Engine)
	return s
}

func (s *script) check(err error) { s.err = cmp.Or(s.err, err) }

// refuse names some state that a script has no words for.
func (s *script) refuse(format string, args ...any) {
	s.check(fmt.Errorf("AmberScript cannot say "+format, args...))
}

// addFile copies the parts, which the work may go on to change.
func (s *script) addFile(name string, parts ...[]byte) string {
	for _, part := range parts {
		s.size += int64(len(part))
	}
	// A script holds both a file and the buffer that is made of it.
	limit := int64(amber.MaxMemory / 2)
	if s.size > limit {
		s.check(fmt.Errorf("its buffers and images, with their results, are past the limit of %d MiB", limit>>20))
	}
	if s.err == nil {
		s.files = append(s.files, file{name, slices.Concat(parts...)})
	}
	return name
}

// describe writes all that comes before the expectations.
func (s *script) describe() {
	s.attachShaders()
	if s.Draw != nil {
		s.describeDraw()
	} else {
		s.describeDispatch()
	}
	s.bindResources()
}

func (s *script) describeDispatch() {
	base := s.Dispatch.Base
	if base != [3]uint32{} {
		s.refuse("a dispatch whose first workgroup is %v", base)
	}
	groups := s.Dispatch.Groups
	s.commands.line("RUN work %d %d %d", groups[0], groups[1], groups[2])
}

// expectResults compares all that the work may have written with what it now holds.
func (s *script) expectResults() {
	for _, p := range s.pictures {
		if p.isWritten {
			s.declareImage(p.name+".expected", p.image)
			s.commands.line("EXPECT %s EQ_BUFFER %[1]s.expected", p.name)
		}
	}
	for _, b := range s.buffers {
		if b.isWritten {
			s.declareBuffer(b.name+".expected", b.memory)
			s.commands.line("EXPECT %s EQ_BUFFER %[1]s.expected", b.name)
		}
	}
}

// finish returns the files, with the script as the last.
func (s *script) finish() files {
	kind := "compute"
	if s.Draw != nil {
		kind = "graphics"
	}
	whole := fmt.Sprintf("%s\n%s\n\nPIPELINE %s work\n  %s\nEND\n\n%s\n", header,
		strings.Join(s.declarations.lines, "\n"),
		kind, strings.Join(s.pipeline.lines, "\n  "),
		strings.Join(s.commands.lines, "\n"))
	return append(s.files, file{scriptName, []byte(whole)})
}
