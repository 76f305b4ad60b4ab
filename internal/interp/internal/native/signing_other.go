//go:build !darwin

package native

func needsSignedCode() bool { return false }
