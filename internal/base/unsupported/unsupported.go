// Package unsupported makes the errors that refuse valid input, which callers tell from faults with errors.Is.
package unsupported

import (
	"errors"
	"fmt"
)

type refusal string

func (r refusal) Error() string { return string(r) }
func (refusal) Unwrap() error   { return errors.ErrUnsupported }

// Feature returns an error that says the feature "is not supported", and matches errors.ErrUnsupported.
func Feature(format string, args ...any) error {
	return refusal(fmt.Sprintf(format, args...) + " is not supported")
}
