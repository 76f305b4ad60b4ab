// Package determinism has only tests. They pin the hashes of many small renders, dispatches and decodings,
// which must be the same on every platform, engine and number of threads.
//
// After a deliberate change to a formula, rewrite them with go test -update.
package determinism

//go:generate go run ../../load/frontend/precompile ../../../testdata/determinism
