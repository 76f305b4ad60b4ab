//go:build !windows

package job

import "time"

var started = time.Now()

// now reads a monotonic clock.
func now() time.Duration { return time.Since(started) }
