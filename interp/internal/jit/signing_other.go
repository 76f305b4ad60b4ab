//go:build !darwin

package jit

func needsSignedCode() bool { return false }
