package debugger

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spvrun/spvrun/internal/shader/diagnose"
	"github.com/spvrun/spvrun/spirv"
)

// unknown stands for a scalar that the invocation has neither written nor read.
const unknown = "?"

// A node is a variable or a result, or a part of one, through all of time. Since each scalar keeps its own
// history, going backwards costs no more than going forwards.
type node struct {
	typ     *spirv.Type
	parts   map[int]*node // those that have been touched
	history []change      // of a scalar
}

// A change is what a scalar holds after a step.
type change struct {
	step  int
	value diagnose.Scalar
}

func (n *node) isComposite() bool {
	return n.typ.Kind >= spirv.Vector && n.typ.Kind <= spirv.Struct || len(n.parts) > 0
}

// part returns part i, and makes it if need be.
func (n *node) part(i int) *node {
	if n.parts[i] != nil {
		return n.parts[i]
	}
	if n.parts == nil {
		n.parts = map[int]*node{}
	}
	typ := cmp.Or(n.typ.Elem, n.typ) // a cooperative matrix has no Elem
	if n.typ.Kind == spirv.Struct {
		typ = n.typ.Members[i].Type
	}
	n.parts[i] = &node{typ: typ}
	return n.parts[i]
}

// follow returns the part at the end of a path. A nil node is memory that the replay cannot name.
func (n *node) follow(path []uint32) *node {
	for i := 0; n != nil && i < len(path); i++ {
		n = n.part(int(path[i]))
	}
	return n
}

// set gives the node its scalars from a step on, and returns those that are left.
func (n *node) set(step int, form *diagnose.Form, scalars []diagnose.Scalar) []diagnose.Scalar {
	for i, part := range form.Parts {
		scalars = n.part(i).set(step, part, scalars)
	}
	if form.Scalar == 0 {
		return scalars
	}
	if len(n.history) == 0 || n.history[len(n.history)-1].value != scalars[0] {
		n.history = append(n.history, change{step, scalars[0]})
	}
	return scalars[1:]
}

// before returns what a scalar holds when a step is about to run.
func (n *node) before(step int) (value diagnose.Scalar, known bool) {
	i, _ := slices.BinarySearchFunc(n.history, step, func(c change, step int) int { return c.step - step })
	if i == 0 {
		return value, false
	}
	value = n.history[i-1].value
	return value, value.Type != 0
}

// isSet reports whether any of the node has had a value before a step.
func (n *node) isSet(step int) bool {
	for _, part := range n.parts {
		if part.isSet(step) {
			return true
		}
	}
	return len(n.history) > 0 && n.history[0].step < step
}

// indices returns the parts to show: all of them, but of an array only those that have values.
func (n *node) indices(step int) (indices []int) {
	switch n.typ.Kind {
	case spirv.Vector, spirv.Matrix, spirv.Struct:
		for i := range max(n.typ.Len, len(n.typ.Members)) {
			indices = append(indices, i)
		}
		return indices
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(n.parts)), func(i int) bool { return !n.parts[i].isSet(step) })
}

// partName returns what follows a variable's name to select part i, without the dot.
func (n *node) partName(i int) string {
	switch {
	case n.typ.Kind == spirv.Struct:
		return cmp.Or(n.typ.Members[i].Name, fmt.Sprint("_", i))
	case n.typ.Kind == spirv.Vector && i < 4:
		return "xyzw"[i : i+1]
	}
	return fmt.Sprintf("[%d]", i)
}

// member returns the member of a struct that has a name, or nil.
func (n *node) member(name string) *node {
	for i := range n.typ.Members {
		if n.partName(i) == name {
			return n.part(i)
		}
	}
	return nil
}

// text spells the node on one line, as it is before a step.
func (n *node) text(step int) string {
	const longest = 200 // characters, past which no further part is begun
	if !n.isComposite() {
		value, known := n.before(step)
		if known {
			return value.String()
		}
		return unknown
	}
	var parts []string
	length := 0
	for position, i := range n.indices(step) {
		if length > longest {
			parts = append(parts, "...")
			break
		}
		text := n.part(i).text(step)
		if n.typ.Kind == spirv.Struct || position != i {
			text = n.partName(i) + ": " + text
		}
		parts = append(parts, text)
		length += len(text) + len(", ")
	}
	if len(parts) == 0 {
		return unknown
	}
	return "(" + strings.Join(parts, ", ") + ")"
}
