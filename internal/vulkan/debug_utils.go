package vulkan

import (
	"github.com/spvrun/spvrun/internal/vulkan/vk"
	"github.com/spvrun/spvrun/internal/vulkan/watch"
)

// Names and labels are for the watcher, and change nothing that the device does.

func (*device) SetDebugUtilsObjectNameEXT(*vk.SetDebugUtilsObjectNameEXT) error { return nil }

func (*device) SetDebugUtilsObjectTagEXT(*vk.SetDebugUtilsObjectTagEXT) error { return nil }

func (*commandBuffer) CmdBeginDebugUtilsLabelEXT(*vk.CmdBeginDebugUtilsLabelEXT) error { return nil }

func (*commandBuffer) CmdEndDebugUtilsLabelEXT(*vk.CmdEndDebugUtilsLabelEXT) error { return nil }

func (*commandBuffer) CmdInsertDebugUtilsLabelEXT(*vk.CmdInsertDebugUtilsLabelEXT) error { return nil }

func (q *queue) QueueBeginDebugUtilsLabelEXT(c *vk.QueueBeginDebugUtilsLabelEXT) error {
	q.tellLater(func(w *watch.Watcher) { w.BeginLabel(c.LabelInfo.LabelName) })
	return nil
}

func (q *queue) QueueEndDebugUtilsLabelEXT(*vk.QueueEndDebugUtilsLabelEXT) error {
	q.tellLater((*watch.Watcher).EndLabel)
	return nil
}

func (*queue) QueueInsertDebugUtilsLabelEXT(*vk.QueueInsertDebugUtilsLabelEXT) error { return nil }
