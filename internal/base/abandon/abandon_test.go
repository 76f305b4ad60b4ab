package abandon

import (
	"context"
	"errors"
	"io"
	"testing"
	"testing/synctest"
	"time"
)

func TestWhenDone(t *testing.T) {
	tests := []struct {
		name  string
		takes time.Duration
		want  error
	}{
		{"in time", time.Millisecond, io.EOF},
		{"still cleaning up", time.Second + grace/2, io.EOF},
		{"stuck", time.Hour, context.DeadlineExceeded},
	}
	for _, tt := range tests {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			defer cancel()
			err := WhenDone(ctx, func() error {
				time.Sleep(tt.takes)
				return io.EOF
			})
			if !errors.Is(err, tt.want) {
				t.Errorf("%s: got %v, want %v", tt.name, err, tt.want)
			}
			time.Sleep(tt.takes) // the bubble wants its goroutines to end
		})
	}
}
