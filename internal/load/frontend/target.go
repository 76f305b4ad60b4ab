package frontend

import (
	"fmt"

	"github.com/spvrun/spvrun/spirv"
)

// target pairs a SPIR-V version with a Vulkan version that takes it, by their minor numbers.
type target struct{ vulkan, spirv uint8 }

func parseTarget(env string) (target, error) {
	switch env {
	case "spv1.0", "vulkan1.0":
		return target{0, 0}, nil
	case "spv1.1":
		return target{1, 1}, nil
	case "spv1.2":
		return target{1, 2}, nil
	case "spv1.3", "vulkan1.1":
		return target{1, 3}, nil
	case "spv1.4", "vulkan1.1spv1.4":
		return target{1, 4}, nil
	case "spv1.5", "vulkan1.2":
		return target{2, 5}, nil
	case "spv1.6", "vulkan1.3":
		return target{3, 6}, nil
	case "vulkan1.4":
		return target{4, 6}, nil
	}
	return target{}, fmt.Errorf("unknown target environment %q; use spv1.0 to spv1.6, or vulkan1.0 to vulkan1.4", env)
}

// TargetVersion returns the SPIR-V version of a target environment such as "spv1.4" or "vulkan1.2".
func TargetVersion(env string) (spirv.Version, error) {
	t, err := parseTarget(env)
	return spirv.Version{Major: 1, Minor: t.spirv}, err
}

func (t target) vulkanName() string { return fmt.Sprint("vulkan1.", t.vulkan) }
