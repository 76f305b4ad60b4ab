// Which attachments a subpass has decides which of a pipeline's pointers are live.

static RenderPass *new_render_pass(uint32_t subpass_count) {
  RenderPass *pass = calloc(1, sizeof *pass + subpass_count * sizeof *pass->subpasses);
  if (pass) pass->subpass_count = subpass_count;
  return pass;
}

// The two versions of the description have the same names for these members.
#define NOTE_ATTACHMENTS(pass, info)                                                                \
  for (uint32_t i = 0; info->pSubpasses && i < info->subpassCount; i++) {                           \
    __auto_type subpass = &info->pSubpasses[i];                                                     \
    __auto_type depth = subpass->pDepthStencilAttachment;                                           \
    pass->subpasses[i].has_depth_stencil = depth && depth->attachment != VK_ATTACHMENT_UNUSED;      \
    for (uint32_t j = 0; subpass->pColorAttachments && j < subpass->colorAttachmentCount; j++) {    \
      pass->subpasses[i].has_color |= subpass->pColorAttachments[j].attachment != VK_ATTACHMENT_UNUSED; \
    }                                                                                               \
  }

static VkResult vkCreateRenderPass(VkDevice device, const VkRenderPassCreateInfo *info,
                                   const VkAllocationCallbacks *allocator, VkRenderPass *handle) {
  RenderPass *pass = new_render_pass(info->subpassCount);
  if (!pass) return VK_ERROR_OUT_OF_HOST_MEMORY;
  NOTE_ATTACHMENTS(pass, info)
  VkResult result = send_vkCreateRenderPass(device, info, allocator, handle);
  return keep_record(device, result, *handle, RENDER_PASS, pass);
}

static VkResult vkCreateRenderPass2(VkDevice device, const VkRenderPassCreateInfo2 *info,
                                    const VkAllocationCallbacks *allocator, VkRenderPass *handle) {
  RenderPass *pass = new_render_pass(info->subpassCount);
  if (!pass) return VK_ERROR_OUT_OF_HOST_MEMORY;
  NOTE_ATTACHMENTS(pass, info)
  VkResult result = send_vkCreateRenderPass2(device, info, allocator, handle);
  return keep_record(device, result, *handle, RENDER_PASS, pass);
}
