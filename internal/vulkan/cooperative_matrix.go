package vulkan

import "github.com/spvrun/spvrun/internal/vulkan/vk"

// Programs tend to take the first kind of matrix that suits them, so the quickest comes first.
func (*physicalDevice) GetPhysicalDeviceCooperativeMatrixPropertiesKHR(
	c *vk.GetPhysicalDeviceCooperativeMatrixPropertiesKHR,
) error {
	kinds := []struct {
		factors, sum vk.ComponentTypeKHR
		saturates    bool
	}{
		{vk.ComponentTypeFLOAT16KHR, vk.ComponentTypeFLOAT32KHR, false},
		{vk.ComponentTypeFLOAT16KHR, vk.ComponentTypeFLOAT16KHR, false},
		{vk.ComponentTypeFLOAT32KHR, vk.ComponentTypeFLOAT32KHR, false},
		{vk.ComponentTypeSINT8KHR, vk.ComponentTypeSINT32KHR, false},
		{vk.ComponentTypeSINT8KHR, vk.ComponentTypeSINT32KHR, true},
		{vk.ComponentTypeUint8KHR, vk.ComponentTypeUint32KHR, false},
		{vk.ComponentTypeUint8KHR, vk.ComponentTypeUint32KHR, true},
	}
	for _, size := range [][3]uint32{{16, 16, 16}, {16, 8, 16}, {16, 8, 8}, {8, 8, 8}} {
		for _, kind := range kinds {
			c.Properties = append(c.Properties, vk.CooperativeMatrixPropertiesKHR{
				MSize: size[0], NSize: size[1], KSize: size[2], Scope: vk.ScopeSubgroupKHR,
				AType: kind.factors, BType: kind.factors, CType: kind.sum, ResultType: kind.sum,
				SaturatingAccumulation: kind.saturates,
			})
		}
	}
	return nil
}
