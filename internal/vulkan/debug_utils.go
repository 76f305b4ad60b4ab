package vulkan

import "github.com/spvrun/spvrun/internal/vulkan/vk"

// Names and labels are for debuggers, and change nothing that the device does.

func (*device) SetDebugUtilsObjectNameEXT(*vk.SetDebugUtilsObjectNameEXT) error { return nil }

func (*device) SetDebugUtilsObjectTagEXT(*vk.SetDebugUtilsObjectTagEXT) error { return nil }

func (*commandBuffer) CmdBeginDebugUtilsLabelEXT(*vk.CmdBeginDebugUtilsLabelEXT) error { return nil }

func (*commandBuffer) CmdEndDebugUtilsLabelEXT(*vk.CmdEndDebugUtilsLabelEXT) error { return nil }

func (*commandBuffer) CmdInsertDebugUtilsLabelEXT(*vk.CmdInsertDebugUtilsLabelEXT) error { return nil }

func (*queue) QueueBeginDebugUtilsLabelEXT(*vk.QueueBeginDebugUtilsLabelEXT) error { return nil }

func (*queue) QueueEndDebugUtilsLabelEXT(*vk.QueueEndDebugUtilsLabelEXT) error { return nil }

func (*queue) QueueInsertDebugUtilsLabelEXT(*vk.QueueInsertDebugUtilsLabelEXT) error { return nil }
