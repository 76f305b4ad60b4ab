package marshal

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/spvrun/spvrun/spirv"
)

// FindConstant returns the specialization constant with the given name or decimal id.
func FindConstant(entry *spirv.EntryPoint, name string) (spirv.SpecConstant, error) {
	var known []string
	for _, c := range entry.Reflect().SpecConstants {
		if name == c.Name || name == strconv.FormatUint(uint64(c.ID), 10) {
			return c, nil
		}
		known = append(known, fmt.Sprintf("%s (%d)", c.Name, c.ID))
	}
	if len(known) == 0 {
		known = []string{"none"}
	}
	return spirv.SpecConstant{}, fmt.Errorf("%s has no specialization constant %q; it has %s",
		entry.Module.Name, name, strings.Join(known, ", "))
}
