// Package ceil rounds sizes and counts up. None may be negative, and a step must be positive.
package ceil

// Div returns n / step, rounded up. It cannot overflow.
func Div(n, step int) int { return n/step + min(n%step, 1) }

// Multiple returns the least multiple of step that is not below n.
func Multiple(n, step int) int { return Div(n, step) * step }
