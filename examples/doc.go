// Package examples holds one runnable example in each folder. Each FILE.spv is compiled from the FILE beside it.
package examples

//go:generate go run ../internal/load/frontend/precompile .
