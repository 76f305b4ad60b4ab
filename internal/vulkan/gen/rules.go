package main

import "strings"

// What the registry does not say about Vulkan's arguments, and what the shim does by itself.

const always = "true"

// liveWhen says when each pointer that Vulkan may ignore is safe to follow, as a C expression.
// In it, v is the struct and s->pipeline describes the graphics pipeline being created.
var liveWhen = map[string]string{
	"VkBufferCreateInfo.pQueueFamilyIndices":       "v->sharingMode == VK_SHARING_MODE_CONCURRENT",
	"VkImageCreateInfo.pQueueFamilyIndices":        "v->sharingMode == VK_SHARING_MODE_CONCURRENT",
	"VkSwapchainCreateInfoKHR.pQueueFamilyIndices": "v->imageSharingMode == VK_SHARING_MODE_CONCURRENT",

	"VkCommandBufferBeginInfo.pInheritanceInfo":       "s->is_secondary",
	"VkDescriptorSetLayoutBinding.pImmutableSamplers": "has_sampler(v->descriptorType)",
	"VkFramebufferCreateInfo.pAttachments":            "!(v->flags & VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT)",
	"VkWriteDescriptorSet.pImageInfo":                 "has_image_info(v->descriptorType)",
	"VkWriteDescriptorSet.pBufferInfo":                "has_buffer_info(v->descriptorType)",
	"VkWriteDescriptorSet.pTexelBufferView":           "has_buffer_view(v->descriptorType)",

	"VkGraphicsPipelineCreateInfo.pStages":                  "s->pipeline.stages",
	"VkGraphicsPipelineCreateInfo.pVertexInputState":        "s->pipeline.vertex_input",
	"VkGraphicsPipelineCreateInfo.pInputAssemblyState":      "s->pipeline.input_assembly",
	"VkGraphicsPipelineCreateInfo.pTessellationState":       "s->pipeline.tessellation",
	"VkGraphicsPipelineCreateInfo.pViewportState":           "s->pipeline.viewport",
	"VkGraphicsPipelineCreateInfo.pRasterizationState":      "s->pipeline.rasterization",
	"VkGraphicsPipelineCreateInfo.pMultisampleState":        "s->pipeline.multisample",
	"VkGraphicsPipelineCreateInfo.pDepthStencilState":       "s->pipeline.depth_stencil",
	"VkGraphicsPipelineCreateInfo.pColorBlendState":         "s->pipeline.color_blend",
	"VkPipelineColorBlendStateCreateInfo.pAttachments":      "s->pipeline.blend_attachments",
	"VkPipelineMultisampleStateCreateInfo.pSampleMask":      "s->pipeline.sample_mask",
	"VkPipelineRenderingCreateInfo.pColorAttachmentFormats": "s->pipeline.color_formats",
	"VkPipelineViewportStateCreateInfo.pViewports":          "s->pipeline.viewports",
	"VkPipelineViewportStateCreateInfo.pScissors":           "s->pipeline.scissors",

	// The registry doubts the values behind these, not the pointers.
	"VkRenderPassBeginInfo.pClearValues":                          always,
	"VkRenderingAreaInfo.pColorAttachmentFormats":                 always,
	"VkRenderingAttachmentLocationInfo.pColorAttachmentLocations": "v->pColorAttachmentLocations",
	"vkCmdBeginTransformFeedbackEXT.pCounterBuffers":              always,
	"vkCmdBindTransformFeedbackBuffersEXT.pSizes":                 always,
	"vkCmdClearColorImage.pColor":                                 always,
	"vkCmdDrawMultiEXT.pVertexInfo":                               always,
	"vkCmdDrawMultiIndexedEXT.pIndexInfo":                         always,
	"vkCmdEndTransformFeedbackEXT.pCounterBuffers":                always,
	"vkFreeCommandBuffers.pCommandBuffers":                        always,
	"vkFreeDescriptorSets.pDescriptorSets":                        always,
}

// lengths corrects the registry's: the number of samples may be dynamic, and then anything.
var lengths = map[string]string{"VkPipelineMultisampleStateCreateInfo.pSampleMask": "1"}

// beforeSending holds C statements that run before a struct is put in the stream.
var beforeSending = map[string]string{
	"VkBindMemoryStatus":                   "*v->pResult = VK_SUCCESS;",
	"VkGraphicsPipelineCreateInfo":         "s->pipeline = live_pipeline_state(s->connection, v);",
	"VkPipelineCreationFeedbackCreateInfo": "give_creation_feedback(v);",
}

// answeredCommands have no outputs but handles, and yet the program waits for them: they can fail, or touch its memory.
var answeredCommands = []string{
	"vkAllocateMemory",
	"vkCopyImageToImage",
	"vkCopyImageToMemory",
	"vkCopyMemoryToImage",
	"vkCreateComputePipelines",
	"vkCreateDevice",
	"vkCreateGraphicsPipelines",
	"vkCreateInstance",
	"vkCreateShadersEXT",
	"vkCreateSwapchainKHR",
	"vkDestroyDevice",
}

// urgentCommands wake the server. The others lie in the pipe until one of these comes, or it begins to fill.
var urgentCommands = []string{
	"vkFreeMemory",
	"vkQueueBindSparse",
	"vkQueuePresentKHR",
	"vkQueueSubmit",
	"vkQueueSubmit2",
	"vkSetEvent",
	"vkSignalSemaphore",
}

// isRemembered reports whether the same question always gets the same answer.
func (c *command) isRemembered() bool {
	isAboutDevice := c.params[0].typ.name == "VkPhysicalDevice" && c.name != "vkCreateDevice"
	isAboutSize := strings.HasPrefix(c.name, "vkGetDevice") && strings.HasSuffix(c.name, "MemoryRequirements")
	return isAboutSize || isAboutDevice && c.name != "vkGetPhysicalDeviceMemoryProperties2"
}

// isRecorded reports whether a command goes into a command buffer's own stream.
func (c *command) isRecorded() bool {
	return c.params[0].typ.name == "VkCommandBuffer" && c.name != "vkResetCommandBuffer"
}

// destroyed returns the parameter whose handle a command ends, or nil. Pools and dispatchable objects see to their own.
func (c *command) destroyed() *field {
	if (strings.HasPrefix(c.name, "vkDestroy") || c.name == "vkFreeMemory") && c.params[1].typ.kind == handle {
		return c.params[1]
	}
	return nil
}

// localCommands never reach the server. The shim's handwritten part answers them, or turns them into others.
var localCommands = []string{
	"vkAcquireNextImageKHR",
	"vkCmdPushDescriptorSetWithTemplate",
	"vkCmdPushDescriptorSetWithTemplate2",
	"vkCreateDescriptorUpdateTemplate",
	"vkCreateHeadlessSurfaceEXT",
	"vkCreatePrivateDataSlot",
	"vkCreateXcbSurfaceKHR",
	"vkCreateXlibSurfaceKHR",
	"vkDestroyDescriptorUpdateTemplate",
	"vkDestroyPrivateDataSlot",
	"vkDestroySurfaceKHR",
	"vkDeviceWaitIdle",
	"vkEnumerateDeviceLayerProperties",
	"vkEnumerateInstanceExtensionProperties",
	"vkEnumerateInstanceLayerProperties",
	"vkEnumerateInstanceVersion",
	"vkEnumeratePhysicalDeviceGroups",
	"vkFlushMappedMemoryRanges",
	"vkGetDeviceProcAddr",
	"vkGetDeviceQueue",
	"vkGetEventStatus",
	"vkGetFenceStatus",
	"vkGetInstanceProcAddr",
	"vkGetPhysicalDevicePresentRectanglesKHR",
	"vkGetPhysicalDeviceSurfaceSupportKHR",
	"vkGetPhysicalDeviceXcbPresentationSupportKHR",
	"vkGetPhysicalDeviceXlibPresentationSupportKHR",
	"vkGetPrivateData",
	"vkGetSemaphoreCounterValue",
	"vkInvalidateMappedMemoryRanges",
	"vkMapMemory",
	"vkMapMemory2",
	"vkQueueWaitIdle",
	"vkResetEvent",
	"vkResetFences",
	"vkSetPrivateData",
	"vkTrimCommandPool",
	"vkUnmapMemory",
	"vkUnmapMemory2",
	"vkUpdateDescriptorSetWithTemplate",
	"vkWaitForFences",
	"vkWaitSemaphores",
}

// keptByShim lists the parameters that stay out of the stream.
var keptByShim = []string{
	"VkDeviceCreateInfo.enabledLayerCount",
	"VkDeviceCreateInfo.ppEnabledLayerNames",
	"VkPresentInfoKHR.pResults",
	"vkAcquireNextImage2KHR.pImageIndex",
}

// loaderCommands are left to the loader.
var loaderCommands = []string{
	"vkCreateDebugUtilsMessengerEXT",
	"vkDestroyDebugUtilsMessengerEXT",
	"vkSubmitDebugUtilsMessageEXT",
}

// unusedTypes are skipped wherever they occur.
var unusedTypes = []string{
	"VkAllocationCallbacks",
	"VkBaseInStructure",
	"VkBaseOutStructure",
	"VkDebugUtilsMessengerCallbackDataEXT",
	"VkDebugUtilsMessengerCreateInfoEXT",
}
