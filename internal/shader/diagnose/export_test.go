package diagnose

import "testing"

// LimitRaceBytes lowers the bound on the memory of the search for races, for one test.
func LimitRaceBytes(t *testing.T, bytes int64) {
	old := maxRaceBytes
	maxRaceBytes = bytes
	t.Cleanup(func() { maxRaceBytes = old })
}
