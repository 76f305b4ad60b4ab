// Package binding connects the variables of a shader with the buffers, images and samplers bound to them.
package binding

import (
	"github.com/spvrun/spvrun/internal/interp"
	"github.com/spvrun/spvrun/internal/ir"
)

// Bound holds the checked resources of one stage for one draw or dispatch. It never changes, and draws
// whose bindings did not change share one.
type Bound struct{}

// Key is equal for two Bounds of one entry point if a program built with one can run with the other.
func (r *Bound) Key() string { panic("soon") }

// Declare makes the regions of the resources in b.
func (r *Bound) Declare(b *ir.Builder) *Resources { panic("soon") }

// Resources gives lowering its access to what is bound.
type Resources struct{}

// Binder returns what to keep beside the kernel. Call it after lowering.
func (r *Resources) Binder() Binder { panic("soon") }

// A Binder knows the slots of one program's resources.
type Binder struct{}

// Bind gives a machine of that program the resources of any Bound with the same key.
func (d Binder) Bind(m *interp.Machine, r *Bound) { panic("soon") }
