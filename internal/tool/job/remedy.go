package job

import (
	"errors"
	"fmt"

	"github.com/spvrun/spvrun/internal/bind/binding"
	"github.com/spvrun/spvrun/internal/load/frontend"
	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/spirv"
)

// withRemedy adds, to an error of the library's, the flag that mends it.
func withRemedy(err error) error {
	if errors.Is(err, pipeline.ErrSeveralEntryPoints) {
		return fmt.Errorf("%w; pick one with --entry", err)
	}
	if errors.Is(err, pipeline.ErrLoopLimit) {
		return fmt.Errorf("%w; if the loop does end, raise --max-loops", err)
	}
	if errors.Is(err, frontend.ErrNoMain) {
		return fmt.Errorf("%w; name the entry point with --entry", err)
	}
	if errors.Is(err, frontend.ErrNoValue) {
		return fmt.Errorf("%w; give it one with --spec NAME=VALUE", err)
	}
	if input, ok := errors.AsType[*pipeline.UnconnectedInputError](err); ok {
		if input.Stage == spirv.Vertex {
			return fmt.Errorf("%w; feed it with --attr, or from a --mesh with --map; --auto gives it zeros", err)
		}
		return fmt.Errorf("%w; --auto gives it zeros", err)
	}
	missing, ok := errors.AsType[*pipeline.MissingBindingError](err)
	if !ok {
		return err
	}
	v := missing.Variable
	slot := binding.SlotOf(v)
	if v.Register != "" { // its number can depend on the other stage
		slot = v.Name
	}
	if v.Arrayed {
		slot += fmt.Sprintf("[%d]", missing.Element)
	}
	flags := "--buf " + slot + "=FILE"
	switch {
	case v.Kind == "":
		flags = "--push FILE or --set NAME=VALUE"
	case v.Kind == spirv.UniformBuffer:
		flags += " or --set NAME=VALUE"
	case v.Kind == spirv.StorageImage:
		flags = "--tex " + slot + "=FILE or " + slot + "=blank:WxH"
	case binding.TakesTexture(v):
		flags = "--tex " + slot + "=FILE"
	default:
		flags += " or " + slot + "=zero:BYTES"
	}
	return fmt.Errorf("%w with %s, or pass --auto", err, flags)
}
