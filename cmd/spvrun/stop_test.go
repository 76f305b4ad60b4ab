package main

import (
	"context"
	"io"
	"strings"
	"testing"
)

// stalled is a pipe that nobody reads. It calls blocked on each write.
type stalled struct {
	ctx     context.Context
	blocked func()
}

func (s stalled) Write([]byte) (int, error) {
	s.blocked()
	<-s.ctx.Done()
	return 0, io.ErrClosedPipe
}

func TestBlockedCommandsStop(t *testing.T) {
	for name, tt := range map[string]struct {
		line      string
		interrupt bool
	}{
		"inspect": {"inspect ../../examples/cubemap/sky.png", true},
		"test":    {"test ../../examples/amber", true},
		"timeout": {"--frag ../../pipeline/testdata/uv.frag.spv --size 2x2 --timeout 100ms", false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			pipe := stalled{t.Context(), func() {}}
			if tt.interrupt {
				pipe.blocked = cancel
			}
			if status := execute(ctx, strings.Fields(tt.line), pipe, pipe); status != exitFailure {
				t.Errorf("got status %d, want %d", status, exitFailure)
			}
		})
	}
}

func TestEscapesAreShownAsText(t *testing.T) {
	const erase = "\x1b[2J"
	scratch(t,
		"name.amber", "#!amber\nBUFFER "+erase+" DATA_TYPE int32 DATA 1 END\nEXPECT "+erase+" IDX 0 EQ 2\n",
		"name.spvasm", strings.Replace(computeShader(1, "", "", ""), "OpDecorate",
			`OpName %index "`+erase+"\"\nOpDecorate", 1))
	for _, line := range []string{"test name.amber", "inspect name.spvasm", "inspect " + erase, "--" + erase} {
		_, stdout, stderr := spvrun(t.Context(), line)
		if all := stdout + stderr; strings.Contains(all, erase) || !strings.Contains(all, "[2J") {
			t.Errorf("%q prints %q", line, all)
		}
	}
}
